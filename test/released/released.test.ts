import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { afterAll, beforeEach, describe, expect, test, vi } from 'vitest';
import { errand, ROOT, startErrand, tempDir } from '../support/cli.ts';
import { movePaths, PLACEHOLDERS } from './move.js';
import { ORIGIN, PASSWORD, serveShop } from './site.js';

// Written by make-fixture.js with the build of that commit. Never edit it: it stands for what users have on disk.
const FIXTURE = join(import.meta.dirname, 'f324a6c');
const made = JSON.parse(readFileSync(join(FIXTURE, 'made.json'), 'utf8'));

const shop = await serveShop();
afterAll(shop.close);

let options;
beforeEach(() => {
  const fixture = tempDir();
  cpSync(FIXTURE, fixture, { recursive: true });
  movePaths(fixture, PLACEHOLDERS, { fixture, install: resolve(ROOT) });
  options = { cwd: join(fixture, 'project'), env: { ERRAND_HOME: join(fixture, 'home') } };
  Object.assign(shop, { orders: [], prompts: [], replies: [] });
});

async function printed(...args) {
  const { code, stdout, stderr } = await errand(args, options);
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

const json = async (...args) => JSON.parse(await printed(...args, '--json'));

describe('a home', () => {
  test('lists its runs, and shows what a step sent and got', async () => {
    const runs = await json('runs', 'list');
    expect(runs).toHaveLength(6);
    expect(runs.at(-1)).toMatchObject({ run: made.finished, status: 'done', task: 'Order a mug for Maya.' });
    expect(runs.at(-2)).toMatchObject({ run: made.unfinished, status: 'needs_user' });
    const step = await printed('runs', 'show', made.finished, '--step', '2');
    expect(step).toMatch(/Never choose express delivery[\s\S]*Order number \| A-MAYA-7[\s\S]*done\("A-MAYA-7"\)/);
  });

  test('replays its finished run with the stored secret', async () => {
    expect(await json('replay', made.finished)).toMatchObject({ status: 'done', answer: 'A-MAYA-7' });
    expect(shop.orders).toEqual([{ name: 'Maya', password: PASSWORD }]);
    expect(shop.prompts).toEqual([]);
  });

  test('resumes its unfinished run with its note and its cookie', async () => {
    shop.replies.push('done("Teal it is.")');
    const result = await json('resume', made.unfinished, 'Teal, please.');
    expect(result).toMatchObject({ run: made.unfinished, status: 'done', steps: 3 });
    for (const kept of ['Check my basket.', 'Which colour?', 'Teal, please.', 'SPRING-24', 'basket=teapot']) {
      expect(shop.prompts[0]).toContain(kept);
    }
  });

  test('gives a new run its conversation, rule, memory, documents and sign-in', async () => {
    shop.replies.push('search_knowledge("refund")', 'done("Leeds")');
    const flags = ['--url', `${ORIGIN}/account`, '--session', 'chat', '--as', 'maya'];
    await printed('run', 'Where do mug orders go?', ...flags);
    for (const kept of ['A-MAYA-7', 'Never choose express', 'the Leeds office', 'takes 14 days', 'user=maya']) {
      expect(shop.prompts[1]).toContain(kept);
    }
  });

  test('lists its memories, documents, secrets and rules', async () => {
    expect(await json('memory', 'list')).toMatchObject([
      { kind: 'example', run: made.finished, calls: expect.arrayContaining(['click(control("button", "Order"))']) },
      { kind: 'fact', text: 'Mug orders go to the Leeds office.' },
    ]);
    expect(await json('knowledge', 'search', 'refund')).toMatchObject([
      { source: expect.stringContaining('returns.md'), text: expect.stringContaining('A refund takes 14 days.') },
    ]);
    expect(await printed('secrets', 'list')).toMatch(/SHOP.*127\.0\.0\.1/);
    expect(await printed('behaviour', 'history')).toContain('Never choose express delivery.');
    await printed('behaviour', 'undo');
    expect(await printed('behaviour', 'show')).not.toContain('express');
  });

  test('still trusts the project, until its instrument changes', async () => {
    const call = ['tools', 'call', 'run_instrument("stock")'];
    expect(await printed(...call)).toContain('12 in stock');
    writeFileSync(join(options.cwd, '.errand/instruments/stock/count.sh'), 'echo changed\n');
    expect((await errand(call, options)).stdout).not.toContain('changed');
  });

  test('reports its experiment, and keeps the subject in its variant', async () => {
    const { variants, metrics } = await json('experiments', 'report', 'tone');
    expect(variants.map(({ name }) => name)).toEqual(['current', './ejected']);
    const rated = variants.find(({ runs }) => runs === 1);
    expect(rated).toMatchObject({ subjects: 1, success: 0 });
    expect(metrics).toContainEqual(expect.objectContaining({ metric: 'basket', variant: rated.name, mean: 24.5 }));
    shop.replies.push('done("Hello.")');
    const result = await json('run', 'Say hello.', '--url', ORIGIN, '--experiment', 'tone', '--subject', 'user-17');
    expect(result.variant).toBe(rated.name);
  });

  test('serves its evaluation and its ratings to the stored token', async ({ onTestFinished }) => {
    const { child, output, ended } = startErrand(['serve', '--port', '0'], options);
    onTestFinished(async () => {
      child.kill();
      await ended;
    });
    await vi.waitFor(() => expect(output.stdout).toContain('token='), 30_000);
    const { origin } = new URL(/http:\S+/.exec(output.stdout)[0]);
    const headers = { authorization: `Bearer ${made.token}` };
    const get = async (path) => (await fetch(`${origin}/api${path}`, { headers })).json();

    expect(await get(`/runs/${made.finished}/outcome`)).toMatchObject({ rating: 'good' });
    const [{ id }] = await get('/evaluations');
    expect(await get(`/evaluations/${id}`)).toMatchObject({
      result: { variants: [{ success: 1 }] },
      trials: [{ task: 'greet', outcome: 'passed' }],
    });
  });
});

describe('an exported script', () => {
  test('replays with another value', async () => {
    expect(await json('replay', 'order.py', '--set', 'name=Tom')).toMatchObject({ status: 'done', answer: 'A-TOM-7' });
    expect(shop.orders).toEqual([{ name: 'Tom', password: PASSWORD }]);
  });

  test('goes on with its batch, and does only the new row', async () => {
    writeFileSync(join(options.cwd, 'people.csv'), 'name\nOmar\nInes\nTom\n');
    const summary = await json('batch', 'people.csv', '--script', 'order.py', '--out', 'orders.csv');
    expect(summary).toMatchObject({ rows: 3, done: 3, skipped: 2 });
    expect(shop.orders.map(({ name }) => name)).toEqual(['Tom']);
    expect(readFileSync(join(options.cwd, 'orders.csv'), 'utf8')).toMatch(
      /Omar,done,A-OMAR-7,.*\s+Ines,done,A-INES-7,.*\s+Tom,done,A-TOM-7,/,
    );
  });
});

describe('an ejected prompt folder', () => {
  test('passes the check, and reaches the model', async () => {
    await printed('prompts', 'check', '--prompts', 'ejected');
    shop.replies.push('click(control("button", "Cancel"))', 'done("There is no such button.")');
    await printed('run', 'Cancel the order.', '--url', ORIGIN, '--prompts', 'ejected');
    const whole = ['request', 'history', 'situation', 'actions/click', 'actions/scroll', 'errors/missing-control'];
    for (const name of [...whole, 'system', 'task']) expect(shop.prompts[1]).toContain(`(my ${name})`);
  });

  test('could hold any prompt: each keeps its name, variables and blocks', async () => {
    const listed = await json('prompts', 'list', '--profile', 'default');
    const partsOf = ({ name, variables, blocks }) => [
      name,
      ...variables.map((variable) => `${name}: variable ${variable}`),
      ...blocks.map((block) => `${name}: block ${block}`),
    ];
    const today = new Set(listed.flatMap(partsOf));
    const lines = readFileSync(join(FIXTURE, 'prompts.txt'), 'utf8').trim().split('\n');
    const released = lines.flatMap((line) => {
      const [name, variables, blocks] = line.split(';');
      return partsOf({ name, variables: variables.match(/\w+/g) ?? [], blocks: blocks.match(/\w+/g) ?? [] });
    });
    // CHANGELOG.md has the upgrade step for these.
    const gone = released.filter((part) => !today.has(part) && !part.startsWith('errors/browser/not-sent'));
    expect(gone).toEqual(['words: block scrolling', 'words: block alike']);
  });
});
