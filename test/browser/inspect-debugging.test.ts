import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createErrand } from 'errand-agent';
import { afterAll, expect, test, vi } from 'vitest';
import { browserFlags } from '../../src/surfaces/browser/cdp/flags.ts';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { cleanEnv, tempDir } from '../support/cli.ts';

const profile = tempDir();
const flags = browserFlags({ viewport: '900x700' }, profile).filter((flag) => !/pipe|no-startup-window/.test(flag));
const program = findBrowser({ browser: process.env.ERRAND_BROWSER }, tempDir());
const browser = spawn(program, [...flags, '--remote-debugging-port=0', 'about:blank'], { stdio: 'ignore' });
const portFile = join(profile, 'DevToolsActivePort');
const [realPort, path] = (
  await vi.waitUntil(() => existsSync(portFile) && readFileSync(portFile, 'utf8'), 50_000)
).split('\n');

// Debugging that was switched on in chrome://inspect asks a person at each connection, so this stands in front of a
// real browser, and answers as it does: 404 to all HTTP, and 403 to a connection that is not allowed.
let isAllowed = true;
const front = createServer((_, response) => response.writeHead(404).end()).on('upgrade', (request, socket) => {
  if (!isAllowed || request.url !== path) return socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  const inner = connect(Number(realPort), '127.0.0.1').on('error', () => {});
  const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
  inner.write(`GET ${path} HTTP/1.1\r\n${headers.join('')}\r\n`);
  socket
    .on('error', () => {})
    .pipe(inner)
    .pipe(socket);
});
await once(front.listen(0, '127.0.0.1'), 'listening');
const { port } = front.address();

const home = tempDir({ '.config/google-chrome/DevToolsActivePort': `${port}\n${path}` });
for (const name of ['XDG_CONFIG_HOME', 'CHROME_CONFIG_HOME']) vi.stubEnv(name, '');
vi.stubEnv('HOME', home);
afterAll(async () => {
  vi.unstubAllEnvs();
  front.close();
  browser.kill();
  await once(browser, 'exit');
});

async function locationAt(cdp) {
  const errand = createErrand({ cdp, cwd: tempDir(), env: cleanEnv() });
  try {
    return await (await errand.open()).evaluate('location.href');
  } finally {
    await errand.close();
  }
}

test.runIf(process.platform === 'linux').each([
  ['its address', `http://127.0.0.1:${port}`],
  ['its data folder', join(home, '.config/google-chrome')],
  ['auto', 'auto'],
])('--cdp finds a browser that serves no /json/version by %s', async (_, cdp) => {
  expect(await locationAt(cdp)).toBe('about:blank');
});

test('a connection that its user declines, and a folder with no such file, are explained', async () => {
  isAllowed = false;
  await expect(locationAt(`${port}`)).rejects.toThrow('allow remote debugging');
  await expect(locationAt(tempDir())).rejects.toThrow('There is no DevToolsActivePort');
});
