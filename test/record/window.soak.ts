import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startErrand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

const PATIENTLY = { timeout: 60_000 };
const report = `<script>onload = () => fetch('/loaded' + location.pathname)</script>`;
const site = await serveSite({
  '/': `<title>Start</title>${report}<form action=/found><input name=q aria-label=Search style="width: 100vw; height: 90vh"></form>`,
  '*': `<title>Page</title>${report}<p>Here</p>`,
});
afterAll(() => site.close());

test.runIf(process.platform === 'linux')("a real window's mouse, keys and address bar are recorded", async () => {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1000x24']);
  onTestFinished(() => void server.kill());
  const env = { DISPLAY: `:${Number(await once(server.stdout, 'data'))}`, WAYLAND_DISPLAY: '' };
  const hand = (...args) => execFileSync('xdotool', args, { env: { ...process.env, ...env } });
  const arrives = (path) => expect.poll(() => site.hits, PATIENTLY).toContain(`/loaded${path}`);
  const cwd = tempDir();
  const { child, output, ended } = startErrand(['record', '--url', site.origin, '--out', 'a.py'], { cwd, env });
  onTestFinished(() => void child.kill());
  await expect.poll(() => output.stderr, PATIENTLY).toMatch(/^Recording/m);

  hand('mousemove', '400', '400', 'click', '1', 'sleep', '0.5', 'type', '--delay', '30', 'Blue mug\n');
  await arrives('/found');
  hand('key', 'ctrl+l', 'sleep', '0.5', 'type', '--delay', '30', `${site.origin}/typed\n`);
  await arrives('/typed');
  hand('sleep', '0.5', 'key', 'alt+Left', 'sleep', '2', 'key', 'ctrl+w');
  expect(await ended).toMatchObject({ code: 0 });
  const calls = readFileSync(join(cwd, 'a.py'), 'utf8').match(/^(type|click|press|navigate|back)\(.*/gm);
  expect(calls).toEqual([
    'type(control("textbox", "Search"), f"{search}\\n")',
    `navigate("${site.origin}/typed")`,
    'back()',
  ]);
});
