// Fetches the MiniWoB++ pages (MIT, from the PyPI package `miniwob`) into .cache, and serves them on loopback.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { serveFolder } from '../support/serve-folder.js';

const VERSION = '1.1.0';
const FOLDER = fileURLToPath(new URL(`../../.cache/miniwob-${VERSION}`, import.meta.url));
const HTML = join(FOLDER, 'miniwob', 'html');

/** The names of all the benchmark's tasks. */
export function fetchPages() {
  if (!existsSync(HTML)) {
    const install = ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', FOLDER, `miniwob==${VERSION}`];
    execFileSync('python3', install, { stdio: ['ignore', 2, 2] });
  }
  const pages = readdirSync(join(HTML, 'miniwob')).filter((file) => file.endsWith('.html'));
  return pages.map((file) => file.replace('.html', ''));
}

export const servePages = (port) => serveFolder(HTML, { port });
