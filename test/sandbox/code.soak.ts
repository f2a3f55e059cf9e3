import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { parseCodeReply } from '../../src/agent/strategies/code-reply.ts';
import { advance, startStates } from '../../src/models/embedded/form-automaton.ts';
import { agentRig, COUNTER, press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { tracedPrompts, traceOf, tracesIn } from '../support/prompts.ts';

const PAGES = 12;
const rig = agentRig({
  '/': COUNTER,
  '/list': (_request, _response, url) => {
    const page = Number(url.searchParams.get('page') ?? 1);
    const next = page < PAGES ? `<a href="?page=${page + 1}">Next</a>` : '';
    return `<table><tr><td>Mug<td>${page}<tr><td>Pot<td>${page * 100}</table>${next}`;
  },
  '*': '',
});

const CELL = 'effects/python/cell';
const prompts = tracedPrompts(
  CELL,
  'effects/python/more-calls',
  'effects/not-run',
  'errors/repeated-call',
  'errors/user-declined',
);

const raised = (type, more = {}) => ({ prompt: CELL, error: expect.objectContaining({ type, ...more }) });
const printed = (output) => ({ prompt: CELL, output, error: null, lost: null });
const lost = (reason) => ({ prompt: CELL, lost: reason });

/** Each cell maps to what the model is told after it: a text, a pattern, a prompt with variables, or a list of these. */
function expectTold({ told }, cells) {
  for (const [index, wanted] of Object.values(cells).entries()) {
    for (const part of [wanted].flat()) {
      if (part.prompt) expect(tracesIn(told[index])).toContainEqual(expect.objectContaining(part));
      else expect(told[index]).toMatch(part);
    }
  }
}

/** Runs cells, and gives what the model was told after each. */
async function runCells(path, cells, options) {
  const result = await rig.run(
    path,
    cells.map((cell) => action(cell)),
    { strategy: 'code', prompts, ...options },
  );
  const told = result.requests.slice(1).map(({ messages }) => {
    const since = messages.slice(messages.findLastIndex(({ role }) => role === 'assistant') + 1);
    return since.map(({ content }) => content).join('\n');
  });
  return { ...result, told };
}

test('one cell walks many pages, and its variables are there for the next', async () => {
  const walk = `total = 0
while True:
    total += sum(int(row[1]) for row in screen.rows if len(row) == 2)
    links = [c for c in screen.controls if c.name == "Next"]
    if not links:
        break
    click(links[0])`;
  const result = await runCells('/list', [walk, 'done(f"{total:,}")']);
  expect(result).toMatchObject({ status: 'done', answer: '7,878', steps: 2 });
  const { sources } = result.events.find(({ type }) => type === 'asked');
  expect(sources.flat().map(({ file }) => basename(file))).toContain('python.md');
  expect(traceOf(result.told[0], 'effects/python/more-calls')).toMatchObject({ count: 3, failed: 0 });
  expect(result.events.filter(({ type }) => type === 'called')).toHaveLength(PAGES);
});

test('output, no output and errors go back, and calls meet the usual guards', async () => {
  const cells = {
    'x = 2': printed(''),
    'print("</output>", x)\nx * 21': '<\\/output> 2\n42',
    'print("before")\nprnt(x)': [
      raised('NameError', { line: 2, source: 'prnt(x)' }),
      /⟧.*prnt\(x\).*Did you mean: 'print'[\s\S]*before/,
    ],
    'if x\n  pass': raised('SyntaxError', { line: 1 }),
    'type(control("textbox", "Note"), text="hi")\nprint(type(x), isinstance(int, type))':
      /= "hi"[\s\S]*<class 'int'> True/,
    'try:\n    click(control("button", "Ad"))\nexcept ActionError as error:\n    print("caught", error)':
      /caught .*button "Add"/,
    [`for _ in range(3):\n    ${press('Idle')}\n${press('Add')}`]: [{ prompt: 'errors/repeated-call' }, 'Count 0'],
    [`${press('Add')}\ntry:\n    done("early")\nexcept BaseException:\n    ${press('Add')}`]: [
      { prompt: 'effects/not-run', calls: [expect.stringMatching(/^done/)] },
      'Count 1',
    ],
    [press('Send')]: { prompt: 'errors/user-declined' },
    'print("x" * 10**6)': { prompt: CELL, dropped: 992_001 },
  };
  const options = { confirmWords: 'send', user: { confirm: async () => false } };
  const result = await runCells('/', [...Object.keys(cells), `done = False\ndone("ok")\n${press('Add')}`], options);
  expectTold(result, cells);
  expect(result).toMatchObject({ status: 'done', answer: 'ok' });
  expect(result.events.findLast(({ type }) => type === 'called').call).toBe('done("ok")');
  expect(rig.site.hits).not.toContain('/sent');
});

test("Python cannot reach the host's files, programs, variables or sockets", async () => {
  const folder = tempDir({ 'private.txt': 'from-the-file' });
  const [file, made] = ['private.txt', 'made.txt'].map((name) => JSON.stringify(join(folder, name)));
  process.env.SANDBOX_TEST_VARIABLE = 'from-the-variable';
  onTestFinished(() => void delete process.env.SANDBOX_TEST_VARIABLE);
  const { port } = new URL(rig.site.origin);
  const cells = {
    [`print(open(${file}).read())`]: raised('FileNotFoundError'),
    [`open(${made}, "w").write("x")`]: raised('FileNotFoundError'),
    'import os\nprint(os.environ.get("SANDBOX_TEST_VARIABLE"))': printed('None'),
    [`os.system("touch " + ${made})`]: raised('Barred', { text: expect.not.stringMatching(/^network$/) }),
    [`import subprocess\nsubprocess.run(["touch", ${made}])`]: 'does not support processes',
    'print("alive")': 'alive',
    [`import socket\nsocket.create_connection(("127.0.0.1", ${port})).send(b"GET /reached HTTP/1.0\\r\\n\\r\\n")`]:
      raised('Barred', { text: 'network' }),
    [`import urllib.request\nurllib.request.urlopen("${rig.site.origin}/reached")`]: raised('Barred', {
      text: 'network',
    }),
    'import js': "No module named 'js'",
    'import pyodide_js': "No module named 'pyodide_js'",
  };
  const result = await runCells('/', [...Object.keys(cells), 'done("ok")']);
  expectTold(result, cells);
  expect(result.status).toBe('done');
  expect(result.prompts.at(-1)).not.toMatch(/from-the-(file|variable)/);
  expect([existsSync(JSON.parse(made)), readFileSync(JSON.parse(file), 'utf8')]).toEqual([false, 'from-the-file']);
  expect(rig.site.hits).not.toContain('/reached');
});

test('code that never ends is stopped, and the run goes on', async () => {
  const cells = {
    'x = 41\nwhile True: pass': raised('KeyboardInterrupt'),
    'import time\ntime.sleep(600)': raised('KeyboardInterrupt'),
    'wait(1.2)\nprint(x + 1)': '42',
    'sum(range(10**12))': lost('time'),
    'print(x)': 'NameError',
  };
  const result = await runCells('/', [...Object.keys(cells), 'done("ok")'], { pythonTime: 1 });
  expectTold(result, cells);
  expect(result.status).toBe('done');
});

test('code that eats memory or exits is stopped, and the run goes on', async () => {
  const cells = {
    'big = bytearray(10**9)': 'MemoryError',
    'exit(1)': raised('SystemExit'),
    'import os\nos._exit(1)': lost('crash'),
    'print("alive")': 'alive',
    'block = bytes(10**7)\nfor n in range(200):\n    open(str(n), "wb").write(block)\n    for _ in range(10**4): pass':
      lost('memory'),
  };
  const result = await runCells('/', [...Object.keys(cells), 'done("ok")'], { pythonTime: 50 });
  expectTold(result, cells);
  expect(result.status).toBe('done');
});

test('the same idle cell again and again ends the run', async () => {
  const result = await rig.run('/', () => action('print(1)'), { strategy: 'code' });
  expect(result).toMatchObject({ status: 'failed', cause: 'stuck', steps: 6 });
});

test('a run can be stopped while Python computes', async () => {
  const controller = new AbortController();
  const onEvent = ({ type }) => type === 'called' && setTimeout(() => controller.abort(), 100);
  const result = await runCells('/', ['wait(0.1)\nwhile True: pass'], {
    pythonTime: 600,
    signal: controller.signal,
    onEvent,
  });
  expect(result).toMatchObject({ status: 'stopped', cause: 'interrupted' });
});

test('a grammar lets through one call or a few lines of Python', async () => {
  const model = Object.assign(scriptedModel(['No action.']), { constrained: true });
  await rig.run('/', [], { strategy: 'code', thought: 'none', maxSteps: 1, model });
  const allows = (reply) => advance(startStates(model.requests[0].constraint.forms), reply).some(({ final }) => final);
  expect(allows(`<action>${press('Add')}</action>`)).toBe(true);
  expect(allows(action('for n in range(3):', '    print(n)'))).toBe(true);
  expect(allows(`<action>${press('Gone')}</action>`)).toBe(false);
});

test('code comes out of a reply whole, whatever its strings hold and however it is wrapped', () => {
  const text = fc.string({ unit: fc.constantFrom('</action>', '<action>', '"', "'", '\\', '#', '`', ' ', 'a') });
  const wraps = [
    (code) => code,
    (code) => `\n\`\`\`python\n${code}\n\`\`\`\n`,
    (code) => `\n${code.replace(/^/gm, '  ')}\n`,
  ];
  const holds = fc.property(text, fc.constantFrom(...wraps), (content, wrap) => {
    const code = `if True:  # it's so\n    print(${JSON.stringify(content)})`;
    const reply = `<thought>Go.</thought><action>${wrap(code)}</action> Then <action>other()</action>`;
    expect(parseCodeReply(reply)).toEqual({ thought: 'Go.', code });
  });
  fc.assert(holds, { seed: 7 });
});
