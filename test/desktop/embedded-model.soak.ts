import { expect, test } from 'vitest';
import { errand } from '../support/cli.ts';
import { useDesktop } from './desktop.ts';

const desktop = useDesktop();

test('the embedded model opens an editor and writes in it', async () => {
  const task = 'Open the app Mousepad and type "Buy oat milk" into its text box.';
  // The rig's empty home would hide a model that is already downloaded.
  const { HOME, XDG_CACHE_HOME } = process.env;
  const { code, stderr } = await errand(['run', task, '--surface', 'desktop', '--max-steps', '5'], {
    env: { ...desktop.rig.env, HOME, XDG_CACHE_HOME },
  });
  console.log(stderr);
  // An open menu would hide the document.
  expect(await (await desktop.connect()).act('press("Escape")')).toMatch(/textbox "" = "Buy oat milk(\\n)?"/);
  expect(code).toBe(0);
}, 900_000);
