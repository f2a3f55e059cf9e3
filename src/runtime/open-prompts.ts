import { ErrandError } from '../core/errors.ts';
import { isShipped } from '../prompts/catalogue.ts';
import type { PromptFile } from '../prompts/prompt-file.ts';
import { Prompts } from '../prompts/prompts.ts';
import { printFault } from '../prompts/template/fault.ts';
import { suppliedPrompts } from './check-custom-parts.ts';
import type { Resources, Setup } from './resources.ts';
import { switchedOff } from './switched-off.ts';

const MAX_LAYER_LISTS = 16;

/** By layer list, the least recently used first. Runs share them, so that files are read once. */
const opened = new Map<string, Prompts>();

const optionsOf = ({ customParts, settings }: Setup) => ({
  supplied: suppliedPrompts(customParts),
  off: switchedOff(settings),
});

/** The prompts that a run would get, unchecked, for the commands and pages with which a faulty one is mended. */
export const uncheckedPrompts = (setup: Setup, draft?: PromptFile): Prompts =>
  new Prompts(setup.layers, { ...optionsOf(setup), draft });

function promptsFor(setup: Setup): Prompts {
  const key = JSON.stringify([setup.layers, optionsOf(setup)]);
  const prompts = opened.get(key) ?? uncheckedPrompts(setup);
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
  const unprompted = setup.customParts.roles.find(({ name }) => !prompts.has(`roles/${name}`))?.name;
  if (unprompted) {
    const advice = `Write .errand/prompts/roles/${unprompted}.md, or give the role a "prompt".`;
    throw new ErrandError('input', `The role "${unprompted}" has no prompt. ${advice}`);
  }
  if ([...catalogue.files(), ...catalogue.ignored].every(isShipped)) return prompts;
  const { findPromptFaults } = await import('./prompt-faults.ts');
  const faults = await findPromptFaults(prompts, setup, { scope: 'overrides' });
  const errors = faults.filter(({ severity }) => severity === 'error');
  if (errors.length > 0) throw new ErrandError('input', errors.map(printFault).join('\n'));
  for (const warning of faults) resources.environment.reporter.notice(printFault(warning));
  return prompts;
}
