import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import x11 from 'x11';
import { startErrand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

const PATIENTLY = { timeout: 30_000 };
const report = `<script>onload = () => fetch('/loaded' + location.pathname)</script>`;
const site = await serveSite({
  '/': `<title>Start</title>${report}<form action=/found><input name=q aria-label=Search style="width: 100vw; height: 90vh"></form>`,
  '*': `<title>Page</title>${report}<p>Here</p>`,
});
afterAll(() => site.close());

const KEYSYMS = { '\n': 0xff0d, Shift: 0xffe1, Control: 0xffe3, Alt: 0xffe9, Left: 0xff51 };

/** The X server's own mouse and keyboard, which reach the browser's bar as well as its page. */
async function hands(name) {
  const {
    client,
    screen,
    min_keycode: first,
    max_keycode: last,
  } = await promisify(x11.createClient)({ display: name });
  onTestFinished(() => client.terminate());
  client.on('error', () => {});
  const xtest = await promisify(client.require).call(client, 'xtest');
  const keysyms = await promisify(client.GetKeyboardMapping).call(client, first, last - first);
  const send = (type, detail, x = 0, y = 0) => xtest.FakeInput(type, detail, 0, screen[0].root, x, y);
  function codesOf(key) {
    const keysym = KEYSYMS[key] ?? key.codePointAt(0);
    const at = keysyms.findIndex((levels) => levels.slice(0, 2).includes(keysym));
    return [...(keysyms[at][0] === keysym ? [] : codesOf('Shift')), first + at];
  }
  async function press(...keys) {
    const codes = keys.flatMap(codesOf);
    for (const code of codes) send(2, code);
    for (const code of codes.reverse()) send(3, code);
    await sleep(keys.length > 1 ? 1500 : 30);
  }
  return {
    press,
    async type(text) {
      for (const key of text) await press(key);
    },
    async click(x, y) {
      send(6, 0, x, y);
      await sleep(300);
      send(4, 1);
      send(5, 1);
      await sleep(1000);
    },
  };
}

test.runIf(process.platform === 'linux')("a real window's mouse, keys and address bar are recorded", async () => {
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1400x1000x24']);
  onTestFinished(() => void server.kill());
  const env = { DISPLAY: `:${Number(await once(server.stdout, 'data'))}`, WAYLAND_DISPLAY: '' };
  const manager = spawn('openbox', ['--sm-disable', '--startup', 'echo ready'], { env: { ...process.env, ...env } });
  onTestFinished(() => void manager.kill());
  await once(manager.stdout, 'data');
  const hand = await hands(env.DISPLAY);
  const arrives = (path) => expect.poll(() => site.hits, PATIENTLY).toContain(`/loaded${path}`);
  const cwd = tempDir();
  const { child, output, ended } = startErrand(['record', '--url', site.origin, '--out', 'a.py'], { cwd, env });
  onTestFinished(() => void child.kill());
  await expect.poll(() => output.stderr, PATIENTLY).toMatch(/^Recording/m);

  await sleep(3000);
  await hand.click(400, 500);
  await hand.type('Blue mug\n');
  await arrives('/found');
  await hand.press('Control', 'l');
  await hand.type(`${site.origin}/typed\n`);
  await arrives('/typed');
  await hand.press('Alt', 'Left');
  await hand.press('Control', 'w');
  expect(await ended).toMatchObject({ code: 0 });
  const calls = readFileSync(join(cwd, 'a.py'), 'utf8').match(/^(type|click|press|navigate|back)\(.*/gm);
  expect(calls).toEqual([
    'type(control("textbox", "Search"), f"{search}\\n")',
    `navigate("${site.origin}/typed")`,
    'back()',
  ]);
});
