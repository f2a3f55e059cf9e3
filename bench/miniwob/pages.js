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

/** `onReward(episode, reward)` hears of each episode's end before the page goes on. */
export async function servePages(onReward) {
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1');
    if (url.pathname === '/reward') {
      onReward(url.searchParams.get('episode'), Number(url.searchParams.get('value')));
      return response.end();
    }
    const body = await readFile(join(HTML, normalize(url.pathname))).catch(() => undefined);
    response.writeHead(body ? 200 : 404, {
      'content-type': TYPES[extname(url.pathname)] ?? 'application/octet-stream',
    });
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    urlOf: (task) => `http://127.0.0.1:${server.address().port}/miniwob/${task}.html`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
