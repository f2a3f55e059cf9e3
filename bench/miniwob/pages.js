// Fetches the MiniWoB++ pages (MIT, from the PyPI package `miniwob`) into .cache, and serves them on loopback.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';
import { fileURLToPath } from 'node:url';

const VERSION = '1.1.0';
const FOLDER = fileURLToPath(new URL(`../../.cache/miniwob-${VERSION}`, import.meta.url));
const HTML = join(FOLDER, 'miniwob', 'html');
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** The names of all the benchmark's tasks. */
export function fetchPages() {
  if (!existsSync(HTML)) {
    const install = ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', FOLDER, `miniwob==${VERSION}`];
    execFileSync('python3', install, { stdio: ['ignore', 2, 2] });
  }
  const pages = readdirSync(join(HTML, 'miniwob')).filter((file) => file.endsWith('.html'));
  return pages.map((file) => file.replace('.html', ''));
}

/** Resolves to the way to stop serving. */
export async function servePages(port) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    const body = await readFile(join(HTML, normalize(pathname))).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' });
    response.end(body);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return () => {
    server.closeAllConnections();
    server.close();
  };
}
