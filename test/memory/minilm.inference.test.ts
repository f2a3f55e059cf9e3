import { createErrand, scriptedModel } from 'errand-agent';
import { expect, test } from 'vitest';
import { textOf } from '../support/agent.ts';
import { cleanEnv } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { place } from './rig.ts';

test('MiniLM finds a passage and a fact that share no word with the question, and leaves the rest', async () => {
  const files = { 'a.txt': 'Refunds are paid within ten days.', 'b.txt': 'The office closes at six.' };
  const here = place(files, { ERRAND_EMBEDDINGS: 'local' });
  expect((await here.cli('knowledge', 'add', '.')).stderr).not.toContain('full text alone');
  expect((await here.json('knowledge', 'search', 'when do I get my money back'))[0].text).toBe(files['a.txt']);

  const model = scriptedModel([
    action('save_memory("The user prefers aisle seats on planes.")', 'save_memory("The printer is on floor two.")'),
    action('done("ok")'),
    action('done("ok")'),
  ]);
  const errand = createErrand({ cwd: here.cwd, env: cleanEnv({ ERRAND_HOME: here.home }), model });
  try {
    await errand.run('Take notes.');
    await errand.run('Book me a flight to Lisbon, and choose where I sit.');
  } finally {
    await errand.close();
  }
  expect(textOf(model.requests[2])).toContain('aisle seats');
  expect(textOf(model.requests[2])).not.toContain('printer');
});
