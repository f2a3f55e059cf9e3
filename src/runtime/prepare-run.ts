import type { Prompts } from '../prompts/prompts.ts';
import type { Fallback } from './fallback.ts';
import { FACTORIES } from './known-actions.ts';
import { openPrompts } from './open-prompts.ts';
import type { Resources, Setup } from './resources.ts';
import type { RunRequest } from './run-request.ts';

/** Finds every fault in a run's files, prompts and fallback model that can be found with nothing started. */
export async function prepareRun(
  resources: Resources,
  setup: Setup,
  { script, past }: Pick<RunRequest, 'script' | 'past'> = {},
): Promise<{ prompts: Prompts; fallback: Fallback | undefined }> {
  for (const { check } of FACTORIES) await check?.(setup.settings, setup.customParts);
  const prompts = await openPrompts(resources, setup);
  if (script?.heal !== false) await resources.checkPrices(setup);
  const mayFallBack = setup.settings.fallbackModel && script?.heal !== false;
  const fallback = mayFallBack
    ? await (await import('./fallback.ts')).Fallback.prepare(resources, setup, past)
    : undefined;
  return { prompts, fallback };
}
