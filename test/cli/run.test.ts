import { appendFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { COUNTER, press } from '../support/agent.ts';
import { errand, startErrand, tempDir } from '../support/cli.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

let site;
beforeAll(async () => {
  site = await serveSite({ '/': `${COUNTER}<script>console.error('cart is broken'); fetch('/missing')</script>` });
});
afterAll(() => site.close());

async function runWith(script, flags = [], options = {}) {
  const model = await mockModel(script);
  const ended = await errand(['run', 'Add one.', '--url', site.origin, ...model.args, ...flags], options);
  await model.close();
  return { ...ended, model };
}

describe('a finished run', () => {
  const env = { ERRAND_HOME: tempDir(), ERRAND_API_KEY: 'key-7731' };
  let run;
  beforeAll(async () => {
    run = await runWith(
      [`<thought>Adding \x1b[2J</thought>${action(press('Add'))}`, action('done("It is 1")')],
      ['--record'],
      { env },
    );
  });

  test('puts the answer on stdout and plain lines on stderr', () => {
    expect(run).toMatchObject({ code: 0, stdout: 'It is 1\n' });
    expect(run.stderr).toMatch(/1 click\(control\("button", "Add"\)\)\n +New: Count 1.*done after 2 steps/s);
    expect(run.stderr).not.toContain('\x1b');
  });

  test('shows exactly what a step sent, and the file of each part', async () => {
    const { stdout } = await errand(['runs', 'show', 'last', '--step', '2'], { env });
    // Messages of one role leave as one turn.
    const turns = stdout.replace(
      /(----- message \d+: user -----\n(?:(?!-----).*\n)*)----- message \d+: user -----/g,
      '$1',
    );
    for (const { content } of run.model.requests[1].messages) expect(turns).toContain(content);
    expect(stdout).toMatch(/message 1, lines? [\d-]+: .*default.system\.md/);
    expect(stdout).toMatch(/effects.changed\.md/);
  });

  test("keeps its evidence, and the model's address for resuming but not its key", async () => {
    const [{ run: id }] = JSON.parse((await errand(['runs', 'list', '--json'], { env })).stdout);
    const folder = join(env.ERRAND_HOME, 'runs', id);
    expect(readdirSync(folder)).toEqual(['end.png', 'journal.jsonl', 'requests.jsonl', 'step-1.png', 'step-2.png']);
    const journal = readFileSync(join(folder, 'journal.jsonl'), 'utf8');
    expect(journal).toContain(run.model.baseUrl);
    expect(journal).not.toContain(env.ERRAND_API_KEY);
    expect((await errand(['runs', 'show', id.slice(-6)], { env })).stdout).toMatch(
      /Console error: .*cart is broken.*Failed request: .*missing/s,
    );
  });

  test('still opens with a torn line, and refuses a newer format', async () => {
    const journal = join(env.ERRAND_HOME, 'runs', readdirSync(join(env.ERRAND_HOME, 'runs'))[0], 'journal.jsonl');
    appendFileSync(journal, '{"type":"obs');
    expect((await errand(['runs', 'list'], { env })).stdout).toMatch(/done +2 +Add one\./);
    writeFileSync(journal, readFileSync(journal, 'utf8').replace('"version":1', '"version":99'));
    expect(await errand(['runs', 'show', 'last'], { env })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('format version 99'),
    });
  });
});

test.each([
  ['fail("No stock")', [], 1, { status: 'failed', answer: 'No stock' }],
  ['ask_user("Which?")', [], 3, { status: 'needs_user', answer: 'Which?' }],
  [press('Add'), ['--max-steps', '1'], 1, { status: 'stopped', cause: 'max-steps' }],
])('--json after %s', async (call, flags, code, result) => {
  const run = await runWith([action(call)], ['--json', ...flags]);
  expect(run.code).toBe(code);
  expect(JSON.parse(run.stdout)).toMatchObject({
    run: expect.any(String),
    steps: 1,
    usage: { outputTokens: expect.any(Number) },
    ...result,
  });
});

test.each([
  ['SIGINT', 'stopped'],
  ['SIGKILL', 'crashed'],
])('after %s the run is listed as %s', async (signal, status) => {
  const env = { ERRAND_HOME: tempDir() };
  const model = await mockModel(() => new Promise(() => started.child.kill(signal)));
  const started = startErrand(['run', 'Wait.', '--url', site.origin, ...model.args], { env });
  const { code, stderr } = await started.ended;
  await model.close();
  if (signal === 'SIGINT') expect([code, stderr]).toEqual([130, expect.stringContaining('The run was interrupted.')]);
  expect(JSON.parse((await errand(['runs', 'list', '--json'], { env })).stdout)).toMatchObject([
    { status, task: 'Wait.' },
  ]);
});

test('observe prints the screen', async () => {
  expect((await errand(['observe', '--url', site.origin])).stdout).toMatch(
    /^Page: Counter \| http.*\[\d\] button "Add"/s,
  );
});

test.each([
  [['run', ' '], {}, 'The task is empty'],
  [['run', 'x', '--max-step', '3'], {}, 'Did you mean --max-steps?'],
  [['run', 'x', '--max-steps', 'many'], {}, '--max-steps cannot be "many": expected number'],
  [['run', 'x', '--profile', 'carefull'], {}, 'Did you mean "careful"?'],
  [['run', 'x', '--prompts', 'nowhere'], {}, 'nowhere does not exist'],
  [['run', 'x', '--session', '../x'], {}, '--session cannot be'],
  [['run', 'x', '--url', 'http://'], {}, 'http://'],
  [['run', 'x'], { ERRAND_MAX_STEP: '3' }, 'Did you mean ERRAND_MAX_STEPS?'],
  [['run', 'x'], { ERRAND_BROWSER: '/no/such/browser' }, '/no/such/browser'],
  [['runs', 'show', 'nothing'], {}, 'There is no run "nothing"'],
  [['fly'], {}, "unknown command 'fly'"],
])('%j with %j exits 2 with one clear message', async (args, env, message) => {
  const { code, stdout, stderr } = await errand(args, { env });
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('an install without the native build of libSQL is a set-up error that says what to do', async () => {
  const preload = join(
    tempDir({
      'omit.cjs': `const Module = require('node:module');
        const load = Module._load;
        Module._load = (name, ...rest) => load(name.replace('@libsql/', '@omitted/'), ...rest);`,
    }),
    'omit.cjs',
  );
  const { code, stderr } = await runWith([], [], { env: { NODE_OPTIONS: `--require "${preload}"` } });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/needs libSQL.*--omit=optional/) });
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('a home that cannot be written is named', async () => {
  const home = join(tempDir({ file: '' }), 'file');
  expect(await runWith([], [], { env: { ERRAND_HOME: home } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(`Cannot use ${home}`),
  });
});
