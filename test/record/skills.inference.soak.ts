import { createErrand } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv, tempDir } from '../support/cli.ts';
import { serveStaff } from './staff.ts';

const { origin, posts, script } = await serveStaff();

test('a small embedded model fills a kept script from a task in other words', async () => {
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
  expect(await errand.run('Please deactivate Ann Lee for me')).toMatchObject({ status: 'done', skill: 'off' });
  expect(posts).toEqual(['Ann Lee']);
});
