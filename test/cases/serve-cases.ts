import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { serveSite } from '../support/site.ts';

export const CASES_FOLDER = fileURLToPath(new URL('.', import.meta.url));
const WIDGETS_FOLDER = join(CASES_FOLDER, 'widgets');
const TYPES = { '.js': 'text/javascript', '.mjs': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

const casesIn = (folder) => JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8'));

export const CASES = casesIn(CASES_FOLDER);
export const WIDGET_CASES = casesIn(WIDGETS_FOLDER).map((one) => ({ ...one, folder: WIDGETS_FOLDER }));

/** The pages of the widget cases load their libraries from a `node_modules` of their own. */
function installWidgets() {
  const lock = readFileSync(join(WIDGETS_FOLDER, 'package-lock.json'), 'utf8');
  const stamp = join(WIDGETS_FOLDER, 'node_modules/.installed');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === lock) return;
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: WIDGETS_FOLDER });
  writeFileSync(stamp, lock);
}

async function serveFolder(folder, change) {
  const reports = new Map();
  const site = await serveSite({
    '/report': (_request, _response, { searchParams }) => {
      reports.set(searchParams.get('case'), searchParams.get('value'));
      return 'ok';
    },
    '/slow': (_request, _response, { searchParams }) => sleep(Number(searchParams.get('ms')), 'ok'),
    '/status': (_request, response, { searchParams }) => response.writeHead(Number(searchParams.get('code'))).end(),
    '/poll': () => undefined,
    async '*'(_request, response, { pathname }) {
      const content = await readFile(join(folder, pathname)).catch(() => undefined);
      if (!content) return response.writeHead(404).end('not found');
      if (pathname.endsWith('.html')) return change(String(content));
      const type = `${TYPES[extname(pathname)] ?? 'application/octet-stream'}; charset=utf-8`;
      return response.writeHead(200, { 'content-type': type }).end(content);
    },
  });
  return { ...site, reports };
}

/** Serves the pages, each through `change`. `reports` maps a case's id to the last value that its page reported. */
export const serveCases = (change = (html) => html) => serveFolder(CASES_FOLDER, change);

/** As `serveCases`, for the pages that are built from real libraries. */
export function serveWidgets() {
  installWidgets();
  return serveFolder(WIDGETS_FOLDER, (html) => html);
}
