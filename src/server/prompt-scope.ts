import { Override } from '../prompts/override.ts';
import { PromptFile } from '../prompts/prompt-file.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { uncheckedPrompts } from '../runtime/open-prompts.ts';
import type { Setup } from '../runtime/resources.ts';
import { settingsOf, switchesOf } from './recorded.ts';
import { profileName, runId } from './schemas.ts';
import { type Services, setupFor } from './services.ts';

/** Which layers a request about prompts means. With neither field, they are those of a new run. */
export const SCOPE = {
  run: runId.optional().describe('take the model and profiles from this run'),
  profile: profileName.optional(),
};

interface Scope {
  run?: string | undefined;
  profile?: string | undefined;
}

/** The prompts come unchecked, as the studio is where a faulty one is mended. */
export function openScope(services: Services, { run, profile }: Scope): { setup: Setup; prompts: Prompts } {
  const asked = { ...(run && settingsOf(services, run)), ...(profile && { profile: [profile] }) };
  const setup = setupFor(services, asked);
  return { setup, prompts: uncheckedPrompts(setup) };
}

/** The same, as if `text` had been saved as the override of the prompt `name`. */
export function openDraft(services: Services, scope: Scope & { name: string; text: string }) {
  const { setup, prompts: saved } = openScope(services, scope);
  const { name, path, layer } = new Override(saved, scope.name);
  const settings = { ...setup.settings, ...(scope.run && switchesOf(services, scope.run)) };
  const draft = new PromptFile(name, path, layer, scope.text.replace(/\r\n?/g, '\n'));
  return { setup, path, prompts: uncheckedPrompts({ ...setup, settings }, draft) };
}
