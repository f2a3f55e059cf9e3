import { ErrandError } from '../core/errors.ts';
import { parseSpec } from '../models/model-spec.ts';
import { prepareRun } from '../runtime/prepare-run.ts';
import type { Resources, Setup } from '../runtime/resources.ts';

/** Finds the faults that would fail every row alike, before any runs. */
export async function checkSetup(resources: Resources, setup: Setup): Promise<void> {
  const { settings } = setup;
  const shared = (['out', 'session'] as const).find((key) => settings[key]);
  if (shared) throw new ErrandError('input', `Rows cannot share the setting "${shared}". Unset it for a batch.`);
  for (const spec of [settings.model, ...Object.values(settings.modelFor)]) parseSpec(spec);
  await prepareRun(resources, setup);
}
