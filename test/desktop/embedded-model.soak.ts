import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { useDesktop } from './desktop.ts';

const desktop = useDesktop();

test('the embedded model opens the calculator and uses it', async () => {
  const task = 'Open the Calculator and use it to work out 487 * 36. Answer with the result.';
  // The rig's empty home would hide the model that is already downloaded.
  const { HOME, XDG_CACHE_HOME } = process.env;
  const { code, stdout, stderr } = await errand(['run', task, '--surface', 'desktop', '--max-steps', '10'], {
    env: { ...desktop.rig.env, HOME, XDG_CACHE_HOME },
  });
  console.log(stderr);
  expect([code, stdout.replace(/\D/g, '')]).toEqual([0, expect.stringContaining('17532')]);
  expect(await (await desktop.connect()).observe()).toContain('textbox "" = "17532"');
});
