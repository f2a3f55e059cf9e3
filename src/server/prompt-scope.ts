import { z } from 'zod';
import { layersFor, readVariantMark, savedVariantNames, variantFolder } from '../config/saved-variants.ts';
import { storeName } from '../config/store-name.ts';
import { cardFileName } from '../prompts/name-card.ts';
import { Override } from '../prompts/override.ts';
import { PromptFile } from '../prompts/prompt-file.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { uncheckedPrompts } from '../runtime/open-prompts.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Setup } from '../runtime/resources.ts';
import { likeliestTarget, targetsOf } from './prompt-targets.ts';
import { requestSettingsOf } from './recorded-request.ts';
import { Refusal } from './refusal.ts';
import { profileName, runId } from './schemas.ts';
import { type Services, setupFor } from './services.ts';

/** Which layers a request about prompts means. With none of these fields, they are those of a new run. */
export const SCOPE = {
  run: runId.optional().describe('take the model, profiles and prompt folders from this run'),
  profile: profileName.optional(),
  variant: storeName.optional().describe('a saved variant'),
};

export const onePrompt = z.object({
  ...SCOPE,
  name: z.string().min(1).max(1000).describe('such as system or cards/shop'),
  into: z
    .string()
    .max(1000)
    .optional()
    .describe('where it is saved: all, profile:NAME, variant:NAME or auto. By default, where it wins over every layer'),
});

type Scope = z.output<z.ZodObject<typeof SCOPE>>;
type OnePrompt = z.output<typeof onePrompt>;

export function existingVariant({ resources }: Services, name: string): string {
  const { places } = resources.environment;
  if (savedVariantNames(places).includes(name)) return variantFolder(places, name);
  throw new Refusal(404, `There is no saved variant "${name}".`);
}

/** The options with the profiles that these saved variants are made for, without which they would change nothing. */
export function withProfilesOf(services: Services, asked: RunOptions, variants: string[]): RunOptions {
  const { layers, settings } = setupFor(services, asked);
  const needed = variants.flatMap((name) => readVariantMark(existingVariant(services, name)).profile ?? []);
  const missing = [...new Set(needed)].filter((profile) => layersFor(layers, profile).length === 0);
  return missing.length > 0 ? { ...asked, profile: [...missing, ...settings.profile] } : asked;
}

const usualFolders = (services: Services): string[] => setupFor(services, {}).settings.prompts;

/** The prompts come unchecked, as the studio is where a faulty one is mended. */
export function openScope(services: Services, { run, profile, variant }: Scope): { setup: Setup; prompts: Prompts } {
  let asked: RunOptions = run
    ? requestSettingsOf(services, run, profile)
    : { profile: profile ? [profile] : undefined };
  if (variant) {
    const prompts = [existingVariant(services, variant), ...usualFolders(services)];
    asked = { ...withProfilesOf(services, asked, [variant]), prompts };
  }
  const setup = setupFor(services, asked);
  return { setup, prompts: uncheckedPrompts(setup) };
}

/** One prompt, and the file that saving it would write. */
export function openOverride(services: Services, { name: written, into, ...scope }: OnePrompt) {
  const opened = openScope(services, scope);
  const name = written.replace(/(?<=^cards\/).+/s, cardFileName);
  const targets = targetsOf(opened.setup, usualFolders(services));
  const likeliest = () =>
    scope.variant ? `variant:${scope.variant}` : likeliestTarget(targets, opened.prompts, name, scope.profile);
  const id = into === 'auto' ? likeliest() : into;
  const chosen = targets.find((one) => one.id === id);
  if (id !== undefined && !chosen) throw new Refusal(400, `These runs do not use the ${id.replace(':', ' ')}.`);
  const setup = { ...opened.setup, layers: chosen?.layers ?? opened.setup.layers };
  const prompts = setup.layers === opened.setup.layers ? opened.prompts : uncheckedPrompts(setup);
  const override = new Override(prompts, name, chosen?.own);
  const target = chosen ?? targets.find(({ own }) => own.includes(override.layer));
  return { setup, prompts, override, target, targets, isChosen: chosen !== undefined };
}

/** The same, as if `text` had been saved. */
export function openDraft(services: Services, { text, ...one }: OnePrompt & { text: string }) {
  const opened = openOverride(services, one);
  const { name, path, layer } = opened.override;
  const draft = new PromptFile(name, path, layer, text.replace(/\r\n?/g, '\n'));
  return { ...opened, saved: opened.prompts, draft, prompts: uncheckedPrompts(opened.setup, draft) };
}
