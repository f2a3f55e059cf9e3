import { EventEmitter, once } from 'node:events';
import { expect } from 'vitest';
import { playCase } from '../cases/play-case.ts';
import { action } from '../support/mock-model.ts';

/** Plays a browser case as a task from the panel: the test stands in for the model, and reads each prompt's screen. */
export async function playThroughRelay(rig, site, one) {
  const prompts = new EventEmitter();
  const nextPrompt = () => once(prompts, 'prompt', { signal: AbortSignal.timeout(40_000) });
  const awaitReply = (prompt) => new Promise((reply) => prompts.emit('prompt', prompt, reply));
  const first = nextPrompt();
  await rig.begin(`Play ${one.id}`, Array(100).fill(awaitReply));
  let [prompt, reply] = await first;
  const observe = () => prompt.slice(prompt.lastIndexOf('<screen>'));
  async function act(calls) {
    reply(action(calls));
    [prompt, reply] = await nextPrompt();
    return observe();
  }
  const call = async (_tool, { calls }) => ({ text: await act(calls), isError: false });
  try {
    await playCase({ observe, act, call }, site, one);
  } finally {
    reply(action('done("Played")'));
  }
  expect(await rig.ending()).toContain('Played');
  expect(await rig.turn().locator('.call.failed').allInnerTexts()).toEqual([]);
}
