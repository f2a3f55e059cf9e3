import { createErrand, scriptedModel } from 'errand-agent';
import { afterAll, test } from 'vitest';
import { findId } from '../browser/rig.ts';
import { callFor } from '../cases/play-case.ts';
import { CASES_FOLDER, serveCases } from '../cases/serve-cases.ts';
import { textOf } from '../support/agent.ts';
import { cleanEnv, tempDir } from '../support/cli.ts';
import { action } from '../support/mock-model.ts';
import { redesign } from './redesign.ts';
import { screenIn } from './shop.ts';

/** Has an agent do a case by ids, as a model would. */
function recordCase(errand, site, { task, page, steps }) {
  const ahead = [...steps];
  const model = scriptedModel((request) => {
    const screen = screenIn(textOf(request));
    if (ahead[0]?.until && findId(screen, ahead[0].until)) ahead.shift();
    const step = ahead[0]?.until ? ahead[0] : ahead.shift();
    return action(step ? callFor(step, screen) : 'done("Finished")');
  });
  return errand.run(task, { url: `${site.origin}/${page}`, model, allowPath: CASES_FOLDER });
}

export async function testReplays(cases) {
  const [site, redesigned] = await Promise.all([serveCases(), serveCases(redesign)]);
  const errand = createErrand({ cwd: tempDir(), env: cleanEnv() });
  afterAll(() => Promise.all([errand.close(), site.close(), redesigned.close()]));

  test.for(cases)('$id replays with no model, also after a redesign', async (one, { expect }) => {
    const { run } = await recordCase(errand, site, one);
    await expect.poll(() => site.reports.get(one.id)).toBe(one.expect);
    site.reports.delete(one.id);
    for (const { origin, reports } of [site, redesigned]) {
      const model = scriptedModel([]);
      const result = await errand.replay(run, { url: `${origin}/${one.page}`, model }).result;
      expect([result.status, model.requests], result.answer).toEqual(['done', []]);
      await expect.poll(() => reports.get(one.id)).toBe(one.expect);
    }
  });
}
