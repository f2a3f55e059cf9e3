import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { action, mockModel } from '../support/mock-model.ts';
import { serveSite } from '../support/site.ts';
import { serve } from './rig.ts';

const SECRET = 'hunter2-horse-battery';

let site, model, server, run;

beforeAll(async () => {
  site = await serveSite({
    '/': `<title>Shop</title><p>Key ${SECRET}</p><input aria-label="Note"><button>Pay</button>`,
  });
  model = await mockModel([
    action('type(control("textbox", "Note"), "{{ 1 + 1 }}")'),
    action('click(99)'),
    action('done("ok")'),
    '{"reason": "It is on the screen.", "verdict": "done", "success": true}',
    ...Array(9).fill(action('fail("another reply")')),
  ]);
  server = await serve([...model.args, '--memory', 'none'], { env: { ERRAND_SECRET_KEY: SECRET } });
  ({ run } = await server.finish({
    task: 'Write a note',
    url: site.origin,
    verify: true,
    profile: ['german'],
    maxSteps: 3,
  }));
});
afterAll(() => Promise.all([server.stop(), site.close(), model.close()]));

/** A provider joins the messages that only a cache point divides, with a blank line. */
const textOf = (chat) =>
  chat
    .map(({ role, parts }, at) => (role === chat[at - 1]?.role ? '\n' : '') + parts.map(({ text }) => text).join(''))
    .join('\n');

test('gives every request as the model got it, and makes the same again from its variables', async () => {
  const { text } = (await server.get(`/prompt?name=task&run=${run}`)).starters[0];
  const sent = [];
  for (const step of [1, 2, 3]) {
    for (const [request, { chat, role }] of (await server.get(`/runs/${run}/steps/${step}/requests`)).entries()) {
      const { body } = await server.call('POST', '/prompt/preview', { name: 'task', text, run, step, request });
      expect(body.diff).toBe('');
      expect(textOf(body.chat)).toBe(textOf(chat));
      sent.push({ role, text: textOf(chat) });
    }
  }
  expect(sent.map(({ role }) => role)).toContain('evaluator');
  expect(sent.map(({ text }) => text)).toEqual(model.prompts);
  expect(readFileSync(join(server.home, 'runs', run, 'requests.jsonl'), 'utf8')).not.toContain(SECRET);
});

test('asks again with a draft, and saves nothing', async () => {
  const text = '{% extends "system" %}{% block extra %} {{ steps_left }} left.{% endblock %}';
  const { body } = await server.call('POST', '/prompt/ask', { name: 'system', text, run, step: 2 });
  expect(body).toMatchObject({
    before: { text: action('click(99)') },
    after: { text: action('fail("another reply")') },
  });
  expect(model.prompts.at(-1)).toContain(' 1 left.');
  expect(existsSync(join(server.cwd, '.errand'))).toBe(false);
});

test('neither writes over nor deletes a file that has changed since it was read', async () => {
  const { file, revision } = await server.get('/prompt?name=cards/shop');
  const saved = await server.call('PUT', '/prompt', { name: 'cards/shop', text: 'Mine', revision });
  expect((await server.call('PUT', '/prompt', { name: 'cards/shop', text: 'Late', revision })).status).toBe(409);
  writeFileSync(file, '\ufeffTheirs\r\n');
  const stale = { name: 'cards/shop', revision: saved.body.revision };
  expect((await server.call('PUT', '/prompt', { ...stale, text: 'Mine again' })).status).toBe(409);
  expect((await server.call('POST', '/prompt/remove', stale)).status).toBe(409);
  const fresh = await server.get('/prompt?name=cards/shop');
  expect(fresh.text).toBe('Theirs\n');
  await server.call('POST', '/prompt/remove', { name: 'cards/shop', revision: fresh.revision });
  expect(existsSync(file)).toBe(false);
});

test('opens a file whose front matter is broken, so that it can be mended', async () => {
  const { revision } = await server.get('/prompt?name=cards/github');
  const text = '---\nmatch: [\n---\n{% include';
  expect((await server.call('PUT', '/prompt', { name: 'cards/github', text, revision })).body.text).toBe(text);
  expect((await server.get('/prompts')).prompts).toContainEqual(
    expect.objectContaining({ name: 'cards/github', own: true }),
  );
  expect((await server.call('POST', '/runs', { task: 'Go' })).body.error).toMatch(/github\.md:\d+:\d+/);
});
