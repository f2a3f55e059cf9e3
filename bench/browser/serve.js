import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const TYPES = {
  '': 'text/html; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
};

const page = (body) => `<!doctype html><title>Fixture</title><link rel="icon" href="data:,">${body}`;
const counter = (start) =>
  page(`<button onclick="${start}">Go</button><p id="out">n=0</p>
    <script>let n = 0; const show = () => out.textContent = 'n=' + ++n + ' at=' + Date.now()</script>`);

const FIXTURES = {
  '/_/viewport': () =>
    page(`<script>document.write('viewport=' + innerWidth + 'x' + innerHeight + ' in CSS pixels')</script>`),
  '/_/click': () => counter('show()'),
  '/_/fetch': (ms) => counter(`fetch('/_/slow?ms=${ms}').then((reply) => reply.text()).then(show)`),
  '/_/timer': (ms) => counter(`setTimeout(show, ${ms})`),
  '/_/slow': (ms) => sleep(ms, 'ok'),
};

/** Serves the corpus and the timing fixtures on loopback. */
export async function serve(root) {
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    try {
      const body = await (FIXTURES[pathname]?.(Number(searchParams.get('ms'))) ??
        readFile(join(root, normalize(decodeURIComponent(pathname)))));
      const type = TYPES[extname(pathname)] ?? 'application/octet-stream';
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}
