import { loadCommonTokenizer, promptLimit } from '../agent/count-tokens.ts';
import { isEmbedded } from '../models/model-spec.ts';
import { checkBudget } from '../prompts/check-budget.ts';
import { type CheckOptions, checkPrompts, type Fault } from '../prompts/check-prompts.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { knownActions } from './known-actions.ts';
import type { Setup } from './resources.ts';
import { sampleRequest } from './sample-request.ts';

/** Opening a model to learn its window could mean a download. A run holds each step to the true one. */
const USUAL_WINDOW = { embedded: 8192, hosted: 128_000 };

function usualLimit({ settings, options: { model } }: Setup): number {
  if (typeof model === 'object') return promptLimit(model.contextWindow);
  return promptLimit(settings.contextWindow ?? USUAL_WINDOW[isEmbedded(settings.model) ? 'embedded' : 'hosted']);
}

/** All that `errand prompts check` finds. */
export async function findPromptFaults(
  prompts: Prompts,
  setup: Setup,
  { scope, limit = usualLimit(setup) }: Pick<CheckOptions, 'scope'> & { limit?: number } = {},
): Promise<Fault[]> {
  const faults = checkPrompts(prompts, { actions: await knownActions(), scope });
  if (faults.some(({ severity }) => severity === 'error')) return faults;
  const sample = await sampleRequest(setup.settings);
  return [...faults, ...(await checkBudget(prompts, { sample, limit, loadTokenizer: loadCommonTokenizer }))];
}
