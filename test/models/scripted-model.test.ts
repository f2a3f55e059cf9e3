import { scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { sharedErrand } from './shared-errand.ts';

const { attempt } = await sharedErrand();
const WAIT = '<action>wait(0.1)</action>';

test('a list gives texts and the results of functions in order, and keeps the requests', async () => {
  const model = scriptedModel([WAIT, async (_, index) => `<action>done("reply ${index}")</action>`]);
  expect(await attempt({ model }, 'Count the replies.')).toMatchObject({ status: 'done', answer: 'reply 1' });
  expect(model.requests).toHaveLength(2);
  expect(JSON.stringify(model.requests[0].messages)).toContain('Count the replies.');
});

test.each([
  [[WAIT], 'it was asked for reply 2, and its script has 1'],
  [() => {}, 'Reply 1 of the scripted model must be a string'],
])('a script with no reply to give ends the run, and says so', async (script, message) => {
  expect((await attempt({ model: scriptedModel(script) })).answer).toContain(message);
});

test('the window can be set', () => {
  expect(scriptedModel([], { contextWindow: 2000 }).contextWindow).toBe(2000);
});
