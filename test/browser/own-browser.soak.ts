import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { createErrand } from 'errand-agent';
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { findPlaces } from '../../src/config/places.ts';
import { browserFlags } from '../../src/surfaces/browser/cdp/flags.ts';
import { findBrowser } from '../../src/surfaces/browser/find-browser.ts';
import { CLI, cleanEnv, errand, tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { serveSite } from '../support/site.ts';
import { idOf } from './rig.ts';

// Each test starts several browsers.
vi.setConfig({ testTimeout: 180_000 });

const PATIENTLY = { timeout: 30_000 };
const program = findBrowser({ browser: process.env.ERRAND_BROWSER }, findPlaces(process.env).cache);
const basic = (credentials) => `Basic ${btoa(credentials)}`;

const site = await serveSite({
  '/login': (_request, response) => {
    response.setHeader('set-cookie', 'session=ann; HttpOnly');
    return `<script>localStorage.token = 'local'; sessionStorage.token = 'tab'; fetch('/signed-in')</script>`;
  },
  '/signed-in': 'ok',
  '/browser': `<script>document.write(navigator.userAgent, ' ', innerWidth, 'x', innerHeight)</script>`,
  '/me': (request) =>
    `${request.headers.cookie} <script>document.write(localStorage.token, ' ', sessionStorage.token)</script>`,
  '/mine': `<title>Mine</title><div id="card">Card</div><a href="/paper.pdf">Paper</a>
    <script>card.addEventListener('click', () => { card.textContent = 'Turned' })</script>`,
  '/paper.pdf': (_request, response) =>
    void response.writeHead(200, { 'content-type': 'application/pdf' }).end('%PDF-1.4'),
  '/bill.csv': (_request, response) => void response.writeHead(200, { 'content-disposition': 'attachment' }).end('1'),
  '/members': (request, response) => {
    if (request.headers.authorization === basic('ann:p@ss:word')) return 'Members only';
    response.writeHead(401, { 'www-authenticate': 'Basic realm="club"' }).end('Who are you?');
  },
  '/proxied': (request, response) => {
    if (request.headers['proxy-authorization'] === basic('bob:se/cret')) return `Proxied ${request.url}`;
    response.writeHead(407, { 'proxy-authenticate': 'Basic realm="proxy"' }).end();
  },
});
afterAll(() => site.close());

/** The variables that put a window on a screen that nobody sees. */
async function virtualDisplay() {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1000x24']);
  onTestFinished(() => void server.kill());
  return { DISPLAY: `:${Number(await once(server.stdout, 'data'))}`, WAYLAND_DISPLAY: '' };
}

test.runIf(process.platform === 'linux')('--headed works in a real window', async () => {
  const mcp = await connectMcp(['--headed'], await virtualDisplay());
  onTestFinished(mcp.close);
  expect(await mcp.act(`navigate("${site.origin}/browser")`)).toMatch(/ Chrome\/\d+.* 1280x720/);
  const screen = await mcp.act(`open_tab("${site.origin}/mine")`);
  expect(await mcp.act(`click(${idOf(screen, 'Card')})`)).toContain('Turned');
  expect(await mcp.act(`click(${idOf(screen, 'Paper')})`)).toMatch(/Downloaded .*paper\.pdf/);
});

test('a sign-in that is made once serves several runs at once, and no other', async () => {
  const home = tempDir();
  const env = { ERRAND_HOME: home, ...(process.platform === 'linux' && (await virtualDisplay())) };
  const args = [CLI, 'login', `${site.origin}/login`, '--as', 'ann'];
  const login = spawn(process.execPath, args, { env: cleanEnv(env) });
  await expect.poll(() => site.hits, PATIENTLY).toContain('/signed-in');
  login.stdin.write('\n');
  expect((await once(login, 'exit'))[0]).toBe(0);
  const file = join(home, 'sign-ins', 'ann.json');
  expect(statSync(file).mode & 0o077).toBe(0);
  const look = (...more) => errand(['observe', '--url', `${site.origin}/me`, ...more], { env });
  const [first, second, stranger] = await Promise.all([look('--as', 'ann'), look('--as', 'ann'), look()]);
  for (const { stdout } of [first, second]) expect(stdout).toContain('session=ann local tab');
  expect(stranger.stdout).toContain('undefined undefined undefined');
  writeFileSync(file, '{ "version": 2 }');
  expect((await look('--as', 'ann')).stderr).toContain('newer Errand');
});

test('--cdp works in the open tab of a running browser, and leaves it running', async () => {
  const profile = tempDir();
  const flags = browserFlags({ viewport: '1280x720' }, profile).filter((flag) => !/pipe|no-startup-window/.test(flag));
  const browser = spawn(program, [...flags, '--remote-debugging-port=0', `${site.origin}/mine`], { stdio: 'ignore' });
  onTestFinished(async () => void (browser.kill() && (await once(browser, 'exit'))));
  const portFile = join(profile, 'DevToolsActivePort');
  await expect.poll(() => existsSync(portFile) && site.hits.includes('/mine'), PATIENTLY).toBe(true);
  const address = `http://127.0.0.1:${Number.parseInt(readFileSync(portFile, 'utf8'), 10)}`;
  const mcp = await connectMcp(['--cdp', address]);
  const screen = await mcp.observe();
  expect(await mcp.act(`click(${idOf(screen, 'Card')})`)).toContain('Turned');
  await mcp.close();
  const library = createErrand({ cdp: address, cwd: tempDir(), env: cleanEnv() });
  for (let run = 0; run < 2; run++) {
    const workspace = await library.open();
    expect((await workspace.observe()).text).toContain('Turned');
    await workspace.close();
  }
  await library.close();
  const HOME = tempDir();
  const again = await connectMcp(['--cdp', address, '--url', `${site.origin}/mine`], { HOME });
  const own = await again.observe();
  expect(own).toContain('tab 2 of 2');
  expect(await again.act(`click(${idOf(own, 'Paper')})`)).toMatch(/Downloaded .*paper\.pdf/);
  // The user opens a tab of their own, and downloads in it.
  await fetch(`${address}/json/new?${site.origin}/bill.csv`, { method: 'PUT' });
  await expect.poll(() => existsSync(join(HOME, 'Downloads', 'bill.csv')), PATIENTLY).toBe(true);
  await again.close();
  expect(browser.exitCode).toBe(null);
});

test('basic authentication goes to its own host only, and a proxy gets its own', async () => {
  const proxy = site.origin.replace('//', '//bob:se%2Fcret@');
  const mcp = await connectMcp(['--basic-auth', 'ann:p@ss:word@127.0.0.1', '--proxy', proxy]);
  expect(await mcp.act(`navigate("${site.origin}/members")`)).toContain('Members only');
  expect(await mcp.act(`navigate("${site.otherOrigin}/members")`)).toContain('error 401');
  expect(await mcp.act('navigate("http://intranet.test/proxied")')).toContain('Proxied http://intranet.test/proxied');
  await mcp.close();
});

test("a private authority's site is refused until its certificate is given", async () => {
  const cwd = tempDir();
  const make = (name, more) =>
    execFileSync(
      'openssl',
      `req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=${name} -keyout ${name}.key -out ${name}.pem ${more}`
        .trim()
        .split(' '),
      { cwd, stdio: 'ignore' },
    );
  make('authority', '');
  make(
    'site',
    '-CA authority.pem -CAkey authority.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE',
  );
  const [key, cert] = ['site.key', 'site.pem'].map((name) => readFileSync(join(cwd, name)));
  const server = createServer({ key, cert }, (_request, response) => response.end('Inside the intranet'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const look = (...more) =>
    errand(['observe', '--url', `https://127.0.0.1:${server.address().port}`, ...more], { cwd });
  const [refused, trusted, wrong] = await Promise.all([
    look(),
    look('--certificate', 'authority.pem'),
    look('--certificate', 'site.key'),
  ]);
  expect(refused.stderr).toContain('pass --certificate');
  expect(trusted.stdout, trusted.stderr).toContain('Inside the intranet');
  expect(wrong.stderr).toContain('is not a certificate');
});
