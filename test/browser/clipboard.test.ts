import { createErrand } from 'errand-agent';
import { expect, onTestFinished, test } from 'vitest';
import { cleanEnv } from '../support/cli.ts';
import { said } from '../support/prompts.ts';
import { serveSite } from '../support/site.ts';

const FIELD = 'control("textbox", "Code")';

test('a run cannot paste what another has copied, however it spells the keys', async () => {
  const site = await serveSite({ '/': '<input aria-label="Code" value="7141">' });
  const agent = createErrand({ env: cleanEnv() });
  onTestFinished(() => Promise.all([agent.close(), site.close()]));
  const [first, second] = [await agent.open(), await agent.open()];
  for (const workspace of [first, second]) await workspace.act(`navigate("${site.origin}/")`);
  expect((await first.act(`press("ctrl+a ctrl+c", ${FIELD})`)).effects).toMatch(said('effects/browser/copied'));
  for (const keys of ['Control+v', 'ctrl + V', 'mod+v', 'super+v', 'End shift+insert']) {
    expect((await second.act(`press("${keys}", ${FIELD})`)).effects).toMatch(said('errors/browser/others-clipboard'));
  }
  expect((await first.act(`press("End mod+v", ${FIELD})`)).text).toContain('"71417141"');
});
