import { basename } from 'node:path';
import { loadCommonTokenizer, promptLimit } from '../agent/count-tokens.ts';
import { isEmbedded } from '../models/model-spec.ts';
import { checkBudget } from '../prompts/check-budget.ts';
import { type CheckOptions, checkPrompts } from '../prompts/check-prompts.ts';
import { Prompts } from '../prompts/prompts.ts';
import { type Fault, printFault } from '../prompts/template/fault.ts';
import { knownActions } from './known-actions.ts';
import type { Setup } from './resources.ts';
import { sampleRequest } from './sample-request.ts';

/** Opening a model to learn its window could mean a download. A run holds each step to the true one. */
const USUAL_WINDOW = { embedded: 8192, hosted: 128_000 };

export function usualWindow({ settings, options: { model } }: Setup): number {
  if (typeof model === 'object' && 'contextWindow' in model) return model.contextWindow;
  return settings.contextWindow ?? USUAL_WINDOW[isEmbedded(settings.model) ? 'embedded' : 'hosted'];
}

/** All that `errand prompts check` finds. */
export async function findPromptFaults(
  prompts: Prompts,
  setup: Setup,
  { scope, limit = promptLimit(usualWindow(setup)) }: Pick<CheckOptions, 'scope'> & { limit?: number } = {},
): Promise<Fault[]> {
  const actions = [...(await knownActions()), ...setup.customParts.actions];
  const roles = setup.customParts.roles.map(({ name }) => name);
  const faults = checkPrompts(prompts, { actions, roles, scope });
  if (scope !== 'overrides' && !setup.modelChosen) {
    // `small` is on only for want of a choice of model, and would hide faults in the files that it leaves out.
    const hosted = new Prompts(
      setup.layers.filter(({ name, translates }) => name !== 'profile small' && basename(translates ?? '') !== 'small'),
    );
    const known = new Set(faults.map(printFault));
    const more = checkPrompts(hosted, { actions, roles, scope: 'overrides' });
    faults.push(...more.filter((fault) => fault.severity === 'error' && !known.has(printFault(fault))));
  }
  if (faults.some(({ severity }) => severity === 'error')) return faults;
  const sample = await sampleRequest(setup, prompts);
  return [...faults, ...(await checkBudget(prompts, { sample, limit, loadTokenizer: loadCommonTokenizer }))];
}
