import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { press } from '../support/agent.ts';
import { cleanEnv, ROOT, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const { devDependencies } = manifest;
const APP = readFileSync(join(ROOT, 'demo', 'bookings.html'), 'utf8');
const project = tempDir({ 'package.json': '{ "private": true, "type": "module" }' });
const npm = (args, cwd = project) =>
  promisify(execFile)('npm', [...args, '--ignore-scripts', '--no-audit', '--no-fund', '--prefer-offline'], { cwd });

let page = APP;
let replies = [];
let site;
let model;
let megabytes;
beforeAll(async () => {
  site = await serveSite({ '/': () => page });
  model = await mockModel(() => replies.shift());
  // Some versions of npm build before they pack, whatever they are told, and other tests are using the build.
  const copy = tempDir({ 'package.json': JSON.stringify({ ...manifest, scripts: {} }) });
  for (const path of manifest.files) cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  const tarball = (await npm(['pack', '--pack-destination', project], copy)).stdout.trim().split('\n').at(-1);
  await npm(['install', `./${tarball}`]);
  megabytes = Number.parseInt((await promisify(execFile)('du', ['-sm', 'node_modules'], { cwd: project })).stdout, 10);
  await npm(['install', `@playwright/test@${devDependencies['playwright-core']}`, `vitest@${devDependencies.vitest}`]);
  cpSync(join(ROOT, 'examples'), project, { recursive: true });
}, 600_000);
afterAll(() => Promise.all([site.close(), model.close()]));

const RUNNERS = {
  'playwright-test': ['../node_modules/@playwright/test/cli.js', 'test', '--reporter=json'],
  vitest: ['../node_modules/vitest/vitest.mjs', 'run'],
};

async function node(args, folder, env = {}) {
  const settings = { ERRAND_MODEL: 'compatible:mock', ERRAND_BASE_URL: model.baseUrl, CI: '', ...env };
  const outer = Object.entries(cleanEnv(settings)).filter(([name]) => !name.startsWith('VITEST'));
  const options = { cwd: join(project, folder), env: Object.fromEntries(outer) };
  const {
    code = 0,
    stdout,
    stderr,
  } = await promisify(execFile)(process.execPath, args, options).catch((error) => error);
  return { code, stdout, output: stdout + stderr };
}

const runTests = (runner, env) => node(RUNNERS[runner], runner, env);

test('the package installs in under 450 MB, with no build of llama.cpp', () => {
  console.log(`Installed size: ${megabytes} MB`);
  expect(megabytes).toBeLessThan(450);
  expect(existsSync(join(project, 'node_modules', '@node-llama-cpp'))).toBe(false);
  expect(readdirSync(join(project, 'node_modules', 'errand-agent', 'engine'))).toEqual([
    'package-lock.json',
    'package.json',
  ]);
});

test('the example of extract runs', async () => {
  expect((await node(['extract.js'], '.')).output).toContain('Not on the page: phone');
});

test.each(Object.keys(RUNNERS))('the example for %s passes in CI, with no model', async (runner) => {
  const { code, output } = await runTests(runner, { CI: 'true' });
  expect(code, output).toBe(0);
  expect(model.requests).toEqual([]);
});

test('in CI, a step with no script fails, and Vitest names the steps and the screenshot', async () => {
  rmSync(join(project, 'vitest', '__errand__'), { recursive: true });
  const { code, output } = await runTests('vitest', { CI: 'true' });
  expect(code).toBe(1);
  expect(output).toContain('has no script yet');
  expect(
    readFileSync(/See (\S+\.png)/.exec(output)[1])
      .subarray(1, 4)
      .toString(),
  ).toBe('PNG');
  expect(model.requests).toEqual([]);
});

test('a step is worked out once, fails in CI when the app changes, and is healed outside it', async () => {
  const folder = join(project, 'playwright-test', '__errand__');
  const script = () =>
    readFileSync(join(folder, 'bookings.spec.js', readdirSync(join(folder, 'bookings.spec.js'))[0]), 'utf8');
  rmSync(folder, { recursive: true });
  const fill = ['type(control("textbox", "Name"), "Maya Lind")', 'select(control("combobox", "Bike"), "Cargo")'];
  replies = [action(...fill, press('Reserve')), action('done("Your Cargo bike is reserved.")')];
  const first = await runTests('playwright-test', { APP: site.origin });
  expect(first.code, first.output).toBe(0);
  const written = script();
  expect(written).not.toContain(site.origin);

  page = APP.replace('<button>Reserve', '<button>Book now');
  const broken = await runTests('playwright-test', { APP: site.origin, CI: 'true' });
  expect(broken.code).toBe(1);
  const { attachments } = JSON.parse(broken.stdout).suites[0].specs[0].tests[0].results[0];
  const attached = (name) => Buffer.from(attachments.find((one) => one.name === name).body, 'base64');
  expect(attached('errand-steps.txt').toString()).toMatch(/Maya Lind.*Book now/s);
  expect(attached('errand-screenshot.png').subarray(1, 4).toString()).toBe('PNG');
  expect(script()).toBe(written);

  replies = [action(press('Book now')), action('done("Your Cargo bike is reserved.")')];
  const healed = await runTests('playwright-test', { APP: site.origin });
  expect(healed.code, healed.output).toBe(0);
  expect(script()).toContain('Book now');
}, 180_000);
