import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { text as readAll } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { COUNTER, press } from '../support/agent.ts';
import { CLI, errand, tempDir } from '../support/cli.ts';
import { serveSite } from '../support/site.ts';

const [home, cwd, temporary] = [tempDir(), tempDir(), tempDir()];
const sh = (args, input) => errand(args, { env: { ERRAND_HOME: home, TMPDIR: temporary }, cwd, input });
const addressOf = (name) => JSON.parse(readFileSync(join(home, 'workspaces', `${name}.json`), 'utf8'));
const leftBehind = () => [...readdirSync(temporary), ...readdirSync(join(home, 'workspaces'))];

let site;
beforeAll(async () => {
  site = await serveSite({
    '/': COUNTER,
    '/other': '<title>Other</title><form method=post><button>Pay</button></form>',
  });
});
afterAll(async () => {
  for (const name of ['default', 'second']) await sh(['close', '--name', name]);
  await site.close();
});

test('with nothing open, a call says how to open something', async () => {
  expect(await sh(['act', 'click(1)'])).toMatchObject({ code: 2, stderr: expect.stringContaining('errand open') });
  expect(await sh(['act', '--name', '../x', 'click(1)'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--name'),
  });
  const failed = await sh(['open', 'not an address']);
  expect(failed).toMatchObject({ code: 2, stderr: expect.stringContaining('not a web address') });
  expect(leftBehind()).toEqual([]);
});

test('a page lasts from one command to the next, and the exit code tells a failed call', async () => {
  expect(await sh(['open', site.origin])).toMatchObject({ code: 0, stdout: expect.stringContaining('Count 0') });
  expect(await sh(['act', press('Add'), press('Add')])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Count 2'),
  });
  expect(await sh(['act', press('Missing'), press('Add')])).toMatchObject({ code: 1 });
  await sh(['act', '-'], `\ufefftype(control("textbox", "Note"), "it's \\"ü\\"")\r\n`);
  const { stdout } = await sh(['observe']);
  expect(stdout).toContain('Count 2');
  expect(stdout).toContain(`= "it's \\"ü\\""`);
  await sh(['screenshot', 'page.png']);
  expect(readFileSync(join(cwd, 'page.png')).subarray(1, 4).toString()).toBe('PNG');
});

test('only its owner can reach it', async () => {
  const { socket } = addressOf('default');
  expect(statSync(join(home, 'workspaces', 'default.json')).mode & 0o077).toBe(0);
  expect(statSync(dirname(socket)).mode & 0o077).toBe(0);
  const stranger = connect(socket);
  await once(stranger, 'connect');
  stranger.write(`${JSON.stringify({ command: 'act', calls: press('Add') })}\n`);
  expect(await readAll(stranger)).toBe('');
  expect((await sh(['observe'])).stdout).toContain('Count 2');
});

test('opening it again goes to the address, but never pretends to add a guard', async () => {
  const guarded = await sh(['open', site.origin, '--read-only']);
  expect(guarded).toMatchObject({ code: 2, stderr: expect.stringContaining('other settings') });
  expect((await sh(['open', `${site.origin}/other`])).stdout).toContain('button "Pay"');
});

test('a name keeps another apart, with its own guards, and it leaves nothing when killed', async () => {
  const before = leftBehind();
  await sh(['open', `${site.origin}/other`, '--name', 'second', '--profile', 'careful']);
  site.hits.length = 0;
  expect(await sh(['act', '--name', 'second', press('Pay')])).toMatchObject({ code: 3 });
  expect(site.hits).toEqual([]);
  process.kill(addressOf('second').pid, 'SIGKILL');
  await vi.waitFor(() => expect(leftBehind()).toEqual(before), 30_000);
  expect(await sh(['observe', '--name', 'second'])).toMatchObject({ code: 2 });
  expect(await sh(['act', press('Pay')])).toMatchObject({ code: 0 });
});

test('closing removes everything and keeps the calls as a run, and an idle workspace closes itself', async () => {
  expect(await sh(['close'])).toMatchObject({ code: 0 });
  expect(leftBehind()).toEqual([]);
  expect(JSON.parse((await sh(['runs', 'list', '--json'])).stdout).map(({ status }) => status)).toContain('done');
  expect(await sh(['open', '--idle-timeout', '1'])).toMatchObject({ code: 0 });
  await vi.waitFor(() => expect(leftBehind()).toEqual([]), 30_000);
});

test('the skill is installed where agents look, and an edited one is kept', async () => {
  const files = (await sh(['skill', 'install'])).stdout.trim().split('\n');
  expect(files).toEqual(['.claude', '.agents'].map((folder) => join(cwd, folder, 'skills', 'errand', 'SKILL.md')));
  const skill = readFileSync(files[0], 'utf8');
  expect(parse(/^---\n(.*?)\n---\n/s.exec(skill)[1])).toEqual({ name: 'errand', description: expect.any(String) });
  expect(skill).toContain('requests(text?)');
  expect(await sh(['skill', 'install'])).toMatchObject({ code: 0 });
  writeFileSync(files[1], `${skill}Mine.\n`);
  expect(await sh(['skill', 'install'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect(existsSync(files[1]) && readFileSync(files[1], 'utf8')).toContain('Mine.');
});

test('errand act loads none of the large parts of the build', () => {
  const loaded = new Set(['cli.js']);
  const source = (file) => readFileSync(join(dirname(CLI), file), 'utf8');
  for (const file of loaded) for (const [, next] of source(file).matchAll(/^import .*"\.\/(.+)";$/gm)) loaded.add(next);
  expect([...loaded].some((file) => source(file).includes('No workspace'))).toBe(true);
  expect([...loaded].map(source).join('').length).toBeLessThan(50_000);
});
