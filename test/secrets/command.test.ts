import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';

function inHome(files, more = {}) {
  const home = tempDir(files);
  const env = { ERRAND_HOME: home, ...more };
  const file = join(home, 'secrets.json');
  return { file, env, secrets: (args, input) => errand(['secrets', ...args], { env, input }) };
}

test('set, list and remove never show a value, and a new value keeps the binding', async () => {
  const { secrets, file } = inHome({}, { ERRAND_SECRET_PIN: '4821' });
  const bound = ['--host', 'https://Shop.test/login', '--app', 'com.shop'];
  expect((await secrets(['set', 'pw', '--file', ...bound], 'first-value-1\n')).code).toBe(0);
  await secrets(['set', 'PW', '--file'], Buffer.from('\ufeffsecond välue 2\r\n', 'utf16le'));
  expect(JSON.parse(readFileSync(file, 'utf8'))).toMatchObject({ version: 1, secrets: [{ value: 'second välue 2' }] });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(JSON.parse((await secrets(['list', '--json'])).stdout)).toEqual([
    { name: 'PIN', source: 'environment', totp: false, hosts: [], apps: [] },
    { name: 'PW', source: 'file', totp: false, hosts: ['shop.test'], apps: ['com.shop'] },
  ]);
  expect((await secrets(['remove', 'pw'])).stdout).toBe('Removed PW.\n');
  expect(readFileSync(file, 'utf8')).not.toContain('välue');
});

test('secrets set at the same time are all kept', async () => {
  const { secrets, file } = inHome();
  await Promise.all(['A', 'B', 'C'].map((name) => secrets(['set', name, '--file'], 'some-value-1')));
  expect(JSON.parse(readFileSync(file, 'utf8')).secrets).toHaveLength(3);
});

test.each([
  [['set', 'PW', 'some-value-1'], '', "shell's history"],
  [['set', 'PW'], '\n', 'is empty'],
  [['set', 'PW'], 'x'.repeat(100_000), 'over the limit of 4096'],
  [['set', 'PW', '--host', 'a b'], 'some-value-1', 'is not a host'],
  [['set', 'PW', '--totp'], 'some-value-1', 'cannot make one-time codes'],
  [['remove', 'PW'], '', 'No secret PW is stored'],
])('%j is refused', async (args, input, reason) => {
  const { code, stderr } = await inHome().secrets(args, input);
  expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
  expect(stderr).not.toContain('some-value');
});

test.each([
  ['{"version":1,"secrets":[{"value":"some-value-1"', 'is damaged'],
  ['{"version":2}', 'newer Errand'],
])('the file %s is neither quoted nor overwritten', async (content, reason) => {
  const { secrets, file } = inHome({ 'secrets.json': content });
  const { code, stderr } = await secrets(['set', 'PW', '--file'], 'other-value-2');
  expect([code, stderr]).toEqual([2, expect.stringContaining(reason)]);
  expect(stderr).not.toContain('some-value');
  expect(readFileSync(file, 'utf8')).toBe(content);
});

test('commands that find the lock of a killed one all have their turn', async () => {
  const { pid } = spawnSync(process.execPath, ['-e', '0']);
  const { secrets, file } = inHome({ 'secrets.json.lock': `${pid} ${hostname()}` });
  await Promise.all(['A', 'B', 'C'].map((name) => secrets(['set', name, '--file'], 'some-value-1')));
  const names = JSON.parse(readFileSync(file, 'utf8')).secrets.map(({ name }) => name);
  expect(names.sort()).toEqual(['A', 'B', 'C']);
});
