import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedModel } from 'errand-agent';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { strictJson } from '../../src/util/loose-json.ts';
import { agentRig } from '../support/agent.ts';
import { cleanEnv, errand, ROOT, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { ANY, said, says } from '../support/prompts.ts';
import { calls, DONE, isAlive, mcpFile, ownErrand, told } from './rig.ts';

const node = (...args) => ({ command: process.execPath, args });
const MOCK = node(join(ROOT, 'test/tools/mock-tools.js'), 'stdio');
const folder = tempDir({ 'orders.txt': 'Order 17 is open.' });
const PUBLISHED = node(join(ROOT, 'node_modules/@modelcontextprotocol/server-filesystem/dist/index.js'), folder);
const mcpConfig = mcpFile({ files: PUBLISHED, 'my shop': MOCK });
const orders = JSON.stringify(join(folder, 'orders.txt'));

const rig = agentRig({});
const run = (script, options) => rig.run(undefined, script, { mcpConfig, ...options });

test('errand run works with the published filesystem server', async () => {
  const model = await mockModel(
    calls(
      `files__edit_file(${orders}, [{"oldText": "open", "newText": "paid"}])`,
      `files__read_text_file(${orders}, head=1)`,
      `files__read_text_file(${JSON.stringify(join(folder, 'none.txt'))})`,
    ),
  );
  const { code, stderr } = await errand(['run', 'Mark order 17 as paid.', '--mcp-config', mcpConfig, ...model.args]);
  await model.close();
  expect(code, stderr).toBe(0);
  expect(model.prompts[0]).toMatch(
    /^files__edit_file\(path, edits, dryRun\?\): .*edits: \[\{"oldText": str, "newText": str\}\]/m,
  );
  expect(readFileSync(join(folder, 'orders.txt'), 'utf8')).toBe('Order 17 is paid.');
  expect(model.prompts[3]).toMatch(/Result: Order 17 is paid\..*Error: files__read_text_file failed: ENOENT/s);
});

test('a call that failed may be made again once another has mended the cause', async () => {
  const path = JSON.stringify(join(folder, 'later.txt'));
  const read = `files__read_text_file(${path})`;
  const [failed, , found] = told(await run(calls(read, `files__write_file(${path}, "here")`, read)));
  expect([failed, found]).toEqual([expect.stringContaining('ENOENT'), 'Result: here']);
});

test('Python gets a structured result as a value', async () => {
  const result = await run(calls(`print(files__read_text_file(${orders})["content"].split()[1] * 2)`), {
    strategy: 'code',
  });
  expect(result.prompts[1]).toContain('1717');
});

test('a careful run asks before a tool that may change something, and not before one that only reads', async () => {
  const target = join(folder, 'new.txt');
  const script = calls(`files__read_text_file(${orders})`, `files__write_file(${JSON.stringify(target)}, "x")`);
  const result = await run(script, { profile: 'careful' });
  expect(told(result)).toEqual([expect.stringContaining('Order 17')]);
  expect([result.status, existsSync(target)]).toEqual(['needs_user', false]);
  expect(result.answer).toContain('May the agent call files__write_file(path=');
});

test('every page of tools becomes calls, under names that can be written', async () => {
  const result = await run(calls('my_shop__echo_it("Ann", 3, items=[{"size": "S"}])'), { without: 'my_shop__hang' });
  const [prompt] = result.prompts;
  expect(prompt).toContain(
    'my_shop__echo_it(from_, max_rows?, items?): echo-it (from_: str, who <\\/task>; max_rows: int; items: [{"size"?: "S"|"L"}])',
  );
  expect(prompt).toMatch(/my_shop__echo_it_2\(\).*my_shop__env\(\).*Sizes are capitals/s);
  expect(prompt).not.toContain('my_shop__hang');
  expect(told(result)[0]).toBe('Result: {"from":"Ann","max-rows":3,"items":[{"size":"S"}]}');
});

test("a tool's types reach the grammar of a model that can be held to one", async () => {
  const model = { ...scriptedModel([DONE]), constrained: true };
  await run([], { model });
  const form = model.requests[0].constraint.forms.findLast((pieces) => pieces.includes('my_shop__echo_it('));
  expect(JSON.stringify(form)).toMatch(/"slot":"string".*"slot":"number","whole":true.*size.*S.*L/);
});

test('errors, silence and a crash are told to the model, and the server is started again', async () => {
  const names = ['pid', 'refuse', 'fault', 'picture', 'crash', 'pid'];
  const [first, refused, fault, picture, crash, second] = told(
    await run(calls(...names.map((name) => `my_shop__${name}()`))),
  );
  expect(refused).toBe('my_shop__refuse failed: out of stock');
  expect(fault).toContain('the database is down');
  expect(picture).toMatch(/A cat\..*Not shown.*image\/png/s);
  expect(crash).toContain('my shop stopped');
  expect(second).toMatch(/^Result: \d+$/);
  expect(second).not.toBe(first);

  const [silence, third] = told(await run(calls('my_shop__hang()', 'my_shop__pid()'), { toolTime: 1 }));
  expect(silence).toMatch(said('errors/custom/timeout', { name: ANY, seconds: 1 }));
  expect(third).toBe(second);
});

test('a server that cannot start is named with its cause, and the others serve until Errand is closed', async () => {
  const servers = {
    good: {
      ...MOCK,
      env: { GIVEN: `\${env:SHOP}-\${UNSET:-usual}` },
      includeTools: ['env', 'pid', 'crash'],
      excludeTools: ['crash'],
    },
    missing: { command: 'no-such-program-here' },
    dying: node('-e', 'console.error("No licence key."); process.exit(1)'),
    keyless: { ...MOCK, env: { KEY: `\${UNSET}` } },
    off: { command: 'no-such-program-here', disabled: true },
  };
  const own = ownErrand({
    cwd: tempDir(),
    env: cleanEnv({ SHOP: 'north', OPENAI_API_KEY: 'sk-1' }),
    mcpConfig: mcpFile(servers),
  });
  const result = await own.run(calls('good__env()', 'good__pid()'));
  const [env, pid] = told(result).map((text) => text.replace('Result: ', ''));
  expect(env).toBe('north-usual undefined');
  expect(result.prompts[0].match(/^\w+__\w+/gm)).toEqual(['good__pid', 'good__env']);
  expect(result.prompts[0]).toContain(
    says('tools/mcp-servers', { servers: [{ name: 'dying', instructions: '', down: true }] }).trim(),
  );
  expect(own.notices).toEqual(
    [/"missing".*"no-such-program-here" was not found/, /"dying".*No licence key/, /"keyless".*variable UNSET/].map(
      (text) => expect.stringMatching(text),
    ),
  );
  expect(isAlive(pid)).toBe(true);
  await own.close();
  expect(isAlive(pid)).toBe(false);
});

test.each([
  ['{"mcpServers": {\n"a": {"command": "x"\n"args": []}}}', /mcp\.json:3 is not valid JSON/],
  ['{"mcpServers": {"a": {"command": "x", "args": "-y pkg"}}}', /mcpServers\.a\.args: expected array/],
  ['```json\n{"mcpServers": {"a": {}}}\n```', /"a" needs either a "command" or a "url"/],
  ['{"a": {"command": "x"}}', /needs the form/],
])('the file %j is refused before the run', async (content, fault) => {
  await expect(run([DONE], { mcpConfig: join(tempDir({ 'mcp.json': content }), 'mcp.json') })).rejects.toThrow(fault);
});

test('comments and trailing commas never change what a file holds', () => {
  const tricky = fc.string({ unit: fc.constantFrom('//', '/*', '*/', ',', ']', '}', '"', '\\', ' ', 'a') });
  const property = fc.property(fc.array(fc.oneof(fc.jsonValue(), tricky), { minLength: 1 }), (value) => {
    const json = JSON.stringify(value, null, 1);
    const loose = json.replace(/(?<![,[{])\n(?= *[\]}])/g, ',\n').replaceAll('\n', ' /* "a, */ // it\'s "b\n');
    expect(JSON.parse(strictJson(loose))).toEqual(JSON.parse(json));
  });
  fc.assert(property, { seed: 8 });
});

test("a project's server starts only after errand trust, and not after its script changes", async () => {
  const cwd = tempDir({
    '.errand/mcp.json': `\ufeff{"servers": {"own": ${JSON.stringify(node('server.mjs', 'stdio'))}, /* ours */}}`,
    'server.mjs': readFileSync(MOCK.args[0]),
  });
  const options = { cwd, env: { ERRAND_HOME: tempDir() } };
  const call = () => errand(['tools', 'call', 'own__refuse()'], options);
  expect(await call()).toMatchObject({ code: 2, stderr: expect.stringMatching(/Ignoring .*mcp\.json.*errand trust/) });
  expect((await errand(['trust'], options)).stdout).toMatch(/mcp\.json\n.*server\.mjs/);
  expect(await call()).toMatchObject({ code: 1, stderr: expect.stringContaining('out of stock') });
  appendFileSync(join(cwd, 'server.mjs'), '\n');
  expect((await call()).stderr).toContain('Ignoring');
});
