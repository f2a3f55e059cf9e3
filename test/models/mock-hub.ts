import { createHash } from 'node:crypto';
import { serveSite } from '../support/site.ts';

function entry(path, content) {
  const size = Buffer.byteLength(content);
  const oid = createHash('sha1').update(`blob ${size}\0`).update(content).digest('hex');
  const lfs = { oid: createHash('sha256').update(content).digest('hex') };
  return { type: 'file', path, size, oid, ...(!path.endsWith('.json') && { lfs }) };
}

/**
 * Serves `repos` (name to files) as the hub does. Set `hub.intercept` to answer a request in its place: it gets
 * `{ path, rest, response }`, where `rest` is what a download would send, and returns true if it did.
 */
export async function mockHub(repos) {
  const hub = { requests: [], intercept: undefined };
  const site = await serveSite({
    async '*'(request, response, url) {
      const { range, authorization } = request.headers;
      const [, listed] = /^\/api\/models\/(.+)\/tree\/main$/.exec(url.pathname) ?? [];
      const [, repo = listed, path = 'listing'] = /^\/(.+)\/resolve\/main\/(.+)$/.exec(url.pathname) ?? [];
      hub.requests.push({ repo, path, range, authorization });
      if (!repos[repo]) return response.writeHead(403).end();
      const content = listed
        ? JSON.stringify(Object.entries(repos[repo]).map((file) => entry(...file)))
        : repos[repo][path];
      const rest = Buffer.from(content).subarray(Number(/\d+/.exec(range ?? '0')[0]));
      response.statusCode = range ? 206 : 200;
      if (!(await hub.intercept?.({ path, rest, response }))) response.end(rest);
    },
  });
  return Object.assign(hub, site);
}
