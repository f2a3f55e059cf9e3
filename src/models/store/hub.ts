import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { withinSeconds } from '../../util/deadline.ts';
import { fetchWith } from '../../util/network.ts';
import { networkFault } from '../../util/network-fault.ts';
import type { Host } from '../host.ts';
import { noAnswer } from '../time-limits.ts';
import { hubToken } from './hub-token.ts';
import { RateLimited, withinRateLimit } from './rate-limit.ts';

const LISTING_SECONDS = 30;
const MAX_LISTING_PAGES = 20;

export interface HubFile {
  path: string;
  url: string;
  size: number;
  /** The hub gives a SHA-256 for large files, and a Git blob id for the rest. */
  hash: { kind: 'sha256' | 'git'; hex: string };
}

const listing = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    oid: z.string(),
    size: z.number().default(0),
    lfs: z.object({ oid: z.string() }).nullish(),
  }),
);

function endpoint({ env = process.env }: Host): string {
  const address = env.HF_ENDPOINT?.trim() || 'https://huggingface.co';
  if (!/^https?:\/\//.test(address) || !URL.canParse(address)) {
    throw new ErrandError('setup', 'HF_ENDPOINT must be an http or https address, such as https://huggingface.co.');
  }
  return address.replace(/\/+$/, '');
}

/** `fetch` drops these when the hub redirects to another host. */
export function hubHeaders({ env }: Host): Record<string, string> {
  const token = hubToken(env);
  return token ? { authorization: `Bearer ${token}` } : {};
}

export function refusal(what: string, { status }: Response, host: Host): ErrandError {
  const advice = [401, 403, 404].includes(status)
    ? 'Check the name. For a private or gated repository, set HF_TOKEN to a token that may read it, or run "hf auth login".'
    : 'Try again later, or set HF_ENDPOINT to a mirror.';
  return new ErrandError('setup', `${new URL(endpoint(host)).host} refused ${what} (HTTP ${status}). ${advice}`);
}

async function readPage(url: string, repo: string, program: Host) {
  const { env, signal } = program;
  const headers = hubHeaders(program);
  const { host } = new URL(url);
  const { response, body } = await withinSeconds(LISTING_SECONDS, signal, noAnswer(LISTING_SECONDS), async (signal) => {
    const response = await fetchWith(env)(url, { headers, signal });
    return { response, body: await response.json().catch(() => signal.throwIfAborted()) };
  }).catch((error) => {
    signal?.throwIfAborted();
    throw new ErrandError(
      'setup',
      `Cannot reach ${host} to download ${repo}: ${networkFault(error)}. Check the connection, set HF_ENDPOINT ` +
        'to a mirror, or name a file with --model local:PATH.gguf.',
    );
  });
  if (response.status === 429) throw new RateLimited(response.headers);
  if (!response.ok) throw refusal(repo, response, program);
  const { data } = listing.safeParse(body);
  if (!data) throw new ErrandError('setup', `${host} did not answer with the files of ${repo}. Check HF_ENDPOINT.`);
  const next = /<([^>]+)>; *rel="next"/.exec(response.headers.get('link') ?? '')?.[1];
  return { entries: data, nextQuery: next && new URL(next, url).search };
}

export async function listHubFiles(repo: string, host: Host): Promise<HubFile[]> {
  const files: HubFile[] = [];
  let query: string | undefined = '?recursive=true';
  for (let page = 0; query && page < MAX_LISTING_PAGES; page++) {
    const address: string = `${endpoint(host)}/api/models/${repo}/tree/main${query}`;
    const { entries, nextQuery } = await withinRateLimit(repo, host, () => readPage(address, repo, host));
    for (const { path, size, oid, lfs } of entries.filter(({ type }) => type === 'file')) {
      const url = `${endpoint(host)}/${repo}/resolve/main/${path.split('/').map(encodeURIComponent).join('/')}`;
      files.push({ path, url, size, hash: lfs ? { kind: 'sha256', hex: lfs.oid } : { kind: 'git', hex: oid } });
    }
    query = nextQuery;
  }
  return files;
}
