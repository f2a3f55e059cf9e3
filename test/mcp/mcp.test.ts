import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { COUNTER, press } from '../support/agent.ts';
import { tempDir } from '../support/cli.ts';
import { connectMcp } from '../support/mcp.ts';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';

let site;
let model;
let mcp;
let replies = [];
beforeAll(async () => {
  site = await serveSite({ '/': COUNTER });
  model = await mockModel(() => replies.shift()());
  mcp = await connectMcp(model.args);
});
afterAll(() => Promise.all([mcp.close(), model.close(), site.close()]));

test('it offers three tools, in few tokens', async () => {
  const { tools } = await mcp.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['observe', 'act', 'run']);
  const sent = tools.map(({ name, description, inputSchema }) => ({ name, description, input_schema: inputSchema }));
  expect(countTokens(JSON.stringify(sent))).toBeLessThan(900);
});

test('a client that is pinned to the 2026-07-28 revision can list and call the tools', async ({ onTestFinished }) => {
  const pinned = await connectMcp([], {}, tempDir(), { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  onTestFinished(pinned.close);
  expect((await pinned.client.listTools()).tools.map(({ name }) => name)).toEqual(['observe', 'act', 'run']);
  expect(await pinned.act(`navigate("${site.origin}")`)).toContain('button "Add"');
});

test('act returns the effects, then a small screen whole, and loads no model', async () => {
  const models = join(tempDir(), 'models');
  const own = await connectMcp(['--url', site.origin], { ERRAND_MODELS: models });
  const { text } = await own.call('act', { calls: `${press('Add')}\n${press('Idle')}` });
  expect(text).toBe(`1. New: Count 1. Gone: Count 0.\n2. Nothing changed.\n\n${await own.observe()}`);
  expect(await own.call('act', { calls: 'click(' })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/does not parse.*Count 1/s),
  });
  await own.close();
  expect(existsSync(models)).toBe(false);
});

test('run reports progress, and leaves its page to observe', async () => {
  replies = [() => action(press('Add')), () => action('done("1")')];
  const progress = [];
  const { text } = await mcp.call(
    'run',
    { task: 'Add one.', url: site.origin },
    { onprogress: ({ message }) => progress.push(message) },
  );
  expect(JSON.parse(text)).toMatchObject({ status: 'done', answer: '1' });
  expect(progress).toContain(press('Add'));
  expect(await mcp.observe()).toContain('Count 1');
});

test("a client's address is held to the same rules as a call's", async () => {
  const folder = tempDir({ 'private.txt': 'private words' });
  const { text, isError } = await mcp.call('run', { task: 'Read it.', url: `file://${folder}/private.txt` });
  expect(isError).toBe(true);
  expect(text + (await mcp.observe())).not.toContain('private words');
});

test('a cancelled run stops, and the server goes on', async () => {
  const cancel = new AbortController();
  replies = [() => new Promise(() => cancel.abort())];
  await expect(mcp.call('run', { task: 'Hang.', url: site.origin }, { signal: cancel.signal })).rejects.toThrow();
  expect(await mcp.act(press('Add'))).toContain('Count 1');
});
