import { ErrandError } from '../core/errors.ts';
import { checkHasSignIn } from '../extensions/sign-in/extension.ts';
import { parseSpec } from '../models/model-spec.ts';
import { prepareRun } from '../runtime/prepare-run.ts';
import type { Resources, Setup } from '../runtime/resources.ts';
import type { Work } from './work.ts';

/** Finds the faults that would fail every row alike, before any runs. */
export async function checkSetup(resources: Resources, setup: Setup, work: Work): Promise<void> {
  const { settings } = setup;
  const shared = (['out', 'session', 'saveAs'] as const).find((key) => settings[key]);
  if (shared) throw new ErrandError('input', `Rows cannot share the setting "${shared}". Unset it for a batch.`);
  if (work.signIn !== undefined) checkHasSignIn({ ...settings, surface: work.surface }, '--sign-in');
  for (const spec of [settings.model, ...Object.values(settings.modelFor)]) parseSpec(spec);
  await prepareRun(resources, setup);
}
