import { findProfile, profileNames } from '../config/profiles.ts';
import { checkHiddenProfiles } from '../prompts/check/hidden-profiles.ts';
import { type Starter, startersFor, unlessFaulty } from '../prompts/editing-aids.ts';
import type { PromptFile } from '../prompts/prompt-file.ts';
import { Prompts } from '../prompts/prompts.ts';
import type { Fault } from '../prompts/template/fault.ts';
import { isFile } from '../util/paths.ts';
import type { openDraft, openOverride } from './prompt-scope.ts';

type Opened = ReturnType<typeof openOverride>;

/** The texts that a new file can begin as. `pattern` is where a new card applies. */
export function startersOf({ prompts, override, target, isChosen }: Opened, pattern?: string): Starter[] {
  const { name, layer } = override;
  if (override.text() !== undefined) return [];
  if (!isChosen) return startersFor(prompts, name, pattern);
  const lower = prompts.layers.slice(prompts.layers.indexOf(layer));
  const replaced = prompts.catalogue.ownIn(name, layer.replaces ?? []);
  if (replaced) return [{ text: replaced.source.text }];
  // A file for every profile must not carry one profile's text to the others.
  const common = new Prompts(lower.filter((one) => target?.profile || !one.name.startsWith('profile ')));
  return startersFor(common.has(name) ? common : new Prompts([...lower]), name, pattern);
}

/** Warnings for an edit that would silently undo a profile's changes. */
export function hiddenProfileFaults(opened: ReturnType<typeof openDraft>): Fault[] {
  const { setup, prompts, saved, draft, target, isChosen } = opened;
  if (!isChosen || target?.profile || startersOf({ ...opened, prompts: saved })[0]?.text === draft.source.text)
    return [];
  const { places } = setup.environment;
  const versions = profileNames(places).flatMap((profile) => {
    const layers = findProfile(profile, places).filter(({ folder }) => !isFile(`${folder}/translation.json`));
    const files = profile === 'default' ? [] : new Prompts(layers).catalogue.versions(draft.name);
    return files.map((file): [string, PromptFile] => [profile, file]);
  });
  return unlessFaulty(() => checkHiddenProfiles(draft, prompts.catalogue, versions)) ?? [];
}
