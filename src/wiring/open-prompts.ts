import { ErrandError } from '../core/errors.ts';
import { isShipped } from '../prompts/catalogue.ts';
import { Prompts } from '../prompts/prompts.ts';
import { printFault } from '../prompts/template/fault.ts';
import type { Resources, Setup } from './resources.ts';

const MAX_LAYER_LISTS = 16;

/** By layer list, the least recently used first. Runs share them, so that files are read once. */
const opened = new Map<string, Prompts>();

function promptsFor({ layers }: Setup): Prompts {
  const key = JSON.stringify(layers);
  const prompts = opened.get(key) ?? new Prompts(layers);
  if (opened.delete(key)) prompts.refresh();
  opened.set(key, prompts);
  const [oldest = ''] = opened.keys();
  if (opened.size > MAX_LAYER_LISTS) opened.delete(oldest);
  return prompts;
}

/** A run's prompts. A fault in the user's files stops it here, before a browser or a model is started. */
export async function openPrompts(resources: Resources, setup: Setup): Promise<Prompts> {
  const prompts = promptsFor(setup);
  const { catalogue } = prompts;
  if ([...catalogue.files(), ...catalogue.ignored].every(isShipped)) return prompts;
  const { findPromptFaults } = await import('./prompt-faults.ts');
  const faults = await findPromptFaults(prompts, setup, { scope: 'overrides' });
  const errors = faults.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new ErrandError('input', errors.map(printFault).join('\n'));
  for (const warning of faults) resources.around.reporter.notice(printFault(warning));
  return prompts;
}
