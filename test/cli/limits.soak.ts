import { afterAll, expect, test } from 'vitest';
import { errand, tempDir } from '../support/cli.ts';
import { mockModel } from '../support/mock-model.ts';
import { oversizedInputs } from '../support/oversized.js';

const model = await mockModel([]);
afterAll(model.close);

test.each(oversizedInputs(model.args))('$name is refused at its limit, within a heap of 256 MB', async (one) => {
  const env = { NODE_OPTIONS: '--max-old-space-size=256' };
  const ended = await errand(one.args, { cwd: tempDir(one.files()), env, input: one.input });
  expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining(one.limit) });
});
