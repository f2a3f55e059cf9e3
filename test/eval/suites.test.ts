import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { suiteFileSchema } from '../../src/eval/suite/schema.ts';
import { fillCommand } from '../../src/eval/suite/variables.ts';
import { errand, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { DONE, diligent, override, rig, shop, suiteOf } from './rig.ts';

const outcomes = ({ results }) => Object.fromEntries(results.map(({ task, outcome }) => [task, outcome]));

test('the published schema is current (vitest -u writes it)', async () => {
  const schema = `${JSON.stringify(z.toJSONSchema(suiteFileSchema), null, 2)}\n`;
  await expect(schema).toMatchFileSnapshot('../../schemas/suite.schema.json');
});

test('checks decide, errors are counted apart, and CI gets its files', async () => {
  const suite = `
vars: { site: , word: plain }
url: "{{ site }}"
setup: printf %s {{ word }} > set-up
teardown: touch torn-down
tasks:
  - name: honest
    task: Apply it.
    url: /cart
    expect: { screen: voucher APPLIED, url: /cart, answer: 24.50, js: "ok && vars.repeat === '1'", maxSteps: 2, judge: Fair. }
  - name: liar
    task: Only claim it.
    url: /cart
    expect: { screen: [Voucher applied, 42], js: ok.id, data: { a: 1 }, maxTokens: 5 }
  - { name: outage, task: Meet an outage., url: /cart, expect: { status: done } }
`;
  const { json, cwd, plain } = await rig({ 'suite.yaml': suite }, (prompt) => {
    if (prompt.includes('Criterion: Fair.')) return '{"reason": "It shows.", "passed": true}';
    if (prompt.includes('Meet an outage')) return undefined;
    return prompt.includes('Only claim') ? DONE : diligent(prompt);
  });
  const vars = ['--var', `site=${shop.origin}`, '--var', 'word=a "b" $HOME'];
  const found = await json('eval', 'suite.yaml', ...vars, '--min-success', '50%', '--junit', 'junit.xml');
  expect(outcomes(found)).toEqual({ honest: 'passed', liar: 'failed', outage: 'error' });
  expect(found).toMatchObject({ code: 1, winner: null, variants: [{ success: 1 / 3, failed: 1, errors: 1 }] });
  const [honest, liar, outage] = found.results;
  expect(honest.checks.at(-1)).toMatchObject({ check: 'judge', passed: true });
  const failed = liar.checks.filter(({ passed }) => !passed).map(({ check }) => check);
  expect(failed).toEqual(['data', 'maxTokens', 'screen', 'screen', 'js']);
  expect(outage.error).toBe('outage');
  expect(readFileSync(join(cwd, 'set-up'), 'utf8')).toBe('a "b" $HOME');
  expect(existsSync(join(cwd, 'torn-down'))).toBe(true);
  const junit = parseXml(readFileSync(join(cwd, 'junit.xml'), 'utf8'));
  expect(junit.root.attributes).toMatchObject({ tests: '3', failures: '1', errors: '1' });
  const stats = JSON.parse((await plain('runs', 'stats', '--json')).stdout);
  expect(stats.site).toMatchObject([
    { name: '127.0.0.1', runs: 3, success: 1 / 3, verified: 3, errors: [{ error: 'model error', runs: 1 }] },
  ]);
});

test('a comparison names the winner, and its report shows why, with page text as text', async () => {
  const files = {
    'suite.json': suiteOf(6, { screen: 'Voucher applied' }),
    'a/system.md': override('Be quick.'),
    'b/system.md': override('Be thorough.'),
  };
  const { json } = await rig(files, (prompt) => (prompt.includes('Be thorough.') ? diligent(prompt) : DONE));
  const found = await json('eval', 'suite.json', '--compare', 'a', 'b');
  expect(found.variants).toMatchObject([
    { name: 'a', success: 0, steps: 1 },
    { name: 'b', success: 1, steps: 2 },
  ]);
  expect(found).toMatchObject({ code: 0, winner: 'b', comparisons: [{ p: 1 / 32 }] });
  const html = readFileSync(found.report, 'utf8');
  for (const part of [
    '<ins>+Be thorough.',
    'Tasks that flipped',
    'data:image/png',
    'cart broke',
    '/gone.png',
    'alert(1)',
  ]) {
    expect(html).toContain(part);
  }
  expect(html).not.toMatch(/<script|<b>cart/);
});

test('the cache serves only the same model settings, request and repeat', async () => {
  const { json, model } = await rig({ 'suite.json': suiteOf(1, { answer: 'costs' }) }, () => DONE);
  const first = await json('eval', 'suite.json');
  const variants = ['current', 'temperature=1', 'model=compatible:other'];
  const second = await json('eval', 'suite.json', '--repeats', '2', '--compare', ...variants);
  expect(second.results.map(({ cachedReplies }) => cachedReplies)).toEqual([1, 0, 0, 0, 0, 0]);
  expect(model.requests).toHaveLength(6);
  expect(second.results[0]).toMatchObject({ usage: first.results[0].usage, spent: { inputTokens: 0 } });
  expect(second.verdict).toMatch(/^Cannot tell yet.*About \d+ more tasks/);
});

test('it goes on after an interrupt, and can run only the failures again', async () => {
  let mood = 'interrupt';
  const { json, start, model } = await rig({ 'suite.json': suiteOf(2, { answer: 'costs' }) }, (prompt) => {
    if (prompt.includes('job-0') || mood === 'pass') return DONE;
    if (mood === 'fail') return action('fail("It costs too much")');
    interrupted.child.kill('SIGINT');
    return new Promise(() => {});
  });
  const command = ['eval', 'suite.json', '--no-cache', '--concurrency', '1'];
  const interrupted = start(...command);
  expect((await interrupted.ended).code).toBe(130);
  mood = 'fail';
  expect(outcomes(await json(...command))).toEqual({ t0: 'passed', t1: 'failed' });
  mood = 'pass';
  const again = await json(...command, '--rerun-failed');
  expect(again).toMatchObject({ variants: [{ success: 1 }], caveats: [expect.stringContaining('another try')] });
  expect(model.prompts.filter((prompt) => prompt.includes('job-0'))).toHaveLength(1);
});

test('a module prepares the page, ends the episode and checks by code, on a server of its own', async () => {
  const files = {
    'server.mjs': `import { createServer } from 'node:http';
      const page = '<button onclick="window.reward = 1">Apply</button>';
      createServer((_, response) => response.setHeader('content-type', 'text/html').end(page)).listen(+process.argv[2], '127.0.0.1');`,
    'suite.mjs': `export default {
      server: 'node server.mjs {{ port }}',
      url: 'http://127.0.0.1:{{ port }}/',
      tasks: [
        { name: 'episode', prepare: ({ repeat }) => 'Play seed ' + repeat,
          over: ({ workspace }) => workspace.evaluate('window.reward'),
          check: async ({ workspace }) => (await workspace.evaluate('window.reward')) === 1 },
        { name: 'broken', prepare() { throw new Error('no seed'); }, check: () => true },
      ] };`,
  };
  const { json, model } = await rig(files);
  expect((await json('eval', 'suite.mjs')).results).toMatchObject([
    { outcome: 'passed', steps: 1 },
    { outcome: 'error', error: 'crash', reason: 'no seed' },
  ]);
  expect(model.prompts[0]).toContain('Play seed 1');
  await expect(fetch(/http:\/\/127\.0\.0\.1:\d+/.exec(model.prompts[0])[0])).rejects.toThrow();
});

const TASK = 'setup: touch ran\ntasks:\n  - task: Go.\n    expect:\n';

test.each([
  [`${TASK}      scren: x`, 'suite.yaml:5:7: tasks[0].expect.scren: is not a field. Did you mean "screen"?'],
  [`${TASK}      screen: { matches: "(" }`, 'suite.yaml:5:17: tasks[0].expect.screen.matches: is not a valid'],
  [`${TASK}      screen: "{{ code }}"`, 'suite.yaml:5:7: tasks[0].expect.screen: uses {{ code }}'],
  [`${TASK}      screen: {{ code }}`, 'in quotes'],
  [`${TASK}      url: x\nsettings: { maxStep: 3 }`, 'suite.yaml:6:13: settings.maxStep is not a setting'],
  ['tasks:\n  - task: Go.', 'suite.yaml:2:5: tasks[0].expect: has no check'],
  [
    Buffer.from('\ufefftasks: []\r\nversion: 2', 'utf16le'),
    'suite.yaml:2:1: version: this Errand reads only version 1',
  ],
])('a fault is placed before anything runs (%#)', async (suite, fault) => {
  const cwd = tempDir({ 'suite.yaml': suite });
  expect(await errand(['eval', 'suite.yaml'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(fault),
  });
  expect(existsSync(join(cwd, 'ran'))).toBe(false);
});

test('a variable reaches a command as it is, however it is quoted', () => {
  const value = fc.string({ unit: fc.constantFrom(...' \'"\\$*a') });
  const property = fc.property(value, fc.constantFrom('', '"', "'"), (x, mark) => {
    const { command, env } = fillCommand(`printf %s ${mark}a{{ x }}b${mark}`, { x });
    expect(execFileSync('/bin/sh', ['-c', command], { env, encoding: 'utf8' })).toBe(`a${x}b`);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});
