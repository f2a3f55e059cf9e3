import { createErrand } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv, tempDir } from '../support/cli.ts';
import { serveStaff } from './staff.ts';

const { origin, script } = await serveStaff();

// This model is not sure enough of its verdict for the script to be played. bench:skills measures the default one.
test('a small embedded model picks a kept script and its values from a task in other words', async () => {
  const model = 'local:HuggingFaceTB/SmolLM2-360M-Instruct';
  const errand = createErrand({
    cwd: tempDir({ 'off.py': script() }),
    env: cleanEnv(),
    model,
    url: origin,
    maxSteps: 1,
  });
  onTestFinished(errand.close);
  await errand.scripts.keep('off.py');
  const replies = [];
  const onEvent = ({ type, role, text }) => type === 'replied' && role === 'skill' && replies.push(text);
  await errand.run('Please deactivate Ann Lee for me', { onEvent });
  expect(replies).toEqual(['Deactivate "Ann Lee"', 'same']);
});
