import { EventEmitter, once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { basename } from 'node:path';

/** Serves the cases in `folder`. `reported(id, value)` resolves once that page has said so. */
export async function serveCases(folder) {
  const reports = new EventEmitter();
  const server = createServer(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://cases');
    if (pathname === '/poll') return;
    if (pathname === '/report') reports.emit(`${query.get('case')} ${query.get('value')}`);
    const page = pathname.endsWith('.html') ? await readFile(folder + basename(pathname)) : 'ok';
    const answer = () => response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end(page);
    if (query.has('ms')) setTimeout(answer, Number(query.get('ms')));
    else answer();
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    reported: (id, value) => once(reports, `${id} ${value}`, { signal: AbortSignal.timeout(30_000) }),
  };
}
