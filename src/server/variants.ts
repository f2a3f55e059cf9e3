import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { leavesProject } from '../config/project-items.ts';
import { markAsVariant, readVariantMark, savedVariantNames, variantFolder } from '../config/saved-variants.ts';
import { promptChanges } from '../eval/report/prompt-changes.ts';
import { Override } from '../prompts/override.ts';
import { Prompts } from '../prompts/prompts.ts';
import { openPrompts } from '../runtime/open-prompts.ts';
import { isVariantName } from '../runtime/variant.ts';
import { digest } from '../util/digest.ts';
import { writeAtomically } from '../util/files.ts';
import { isThere } from '../util/paths.ts';
import { existingVariant, openOverride, openScope } from './prompt-scope.ts';
import { EVERY_RUN } from './prompt-targets.ts';
import { Refusal } from './refusal.ts';
import type { Services } from './services.ts';

const promptsIn = (folder: string): Prompts => new Prompts([{ name: 'variant', folder }]);

/** `version` changes whenever one of its files does. */
export function variantIn(folder: string) {
  const { profile } = readVariantMark(folder);
  const files = promptsIn(folder)
    .catalogue.files()
    .map((file) => ({ name: file.name, text: file.source.text }));
  return { folder, profile, files, version: digest([profile ?? null, files]).slice(0, 16) };
}

export const readVariant = (services: Services, name: string) => ({
  name,
  ...variantIn(existingVariant(services, name)),
});

function folderToWrite({ resources: { environment } }: Services, name: string): string {
  const folder = variantFolder(environment.places, name);
  if (leavesProject(folder, environment.places)) throw new Refusal(400, `${folder} leads outside the server’s folder.`);
  return folder;
}

/** Makes the variant, or adds to it prompts that it does not change yet. */
export function addToVariant(
  services: Services,
  name: string,
  profile: string | undefined,
  files: { name: string; text: string }[],
) {
  const { places } = services.resources.environment;
  const folder = folderToWrite(services, name);
  const twin = savedVariantNames(places).find((other) => other.toLowerCase() === name.toLowerCase());
  const taken = (why: string) => new Refusal(409, `${why}. Choose another name.`);
  if (twin) {
    const known = readVariant(services, twin);
    const both = known.files.find((file) => files.some((added) => added.name === file.name));
    if (both) throw taken(`The variant "${twin}" changes ${both.name} already`);
    if (twin !== name || known.profile !== profile) throw taken(`There is a variant "${twin}" already`);
  } else if (isThere(folder) || isVariantName(name, places)) {
    throw taken(`"${name}" already stands for a folder, a profile, a model, a strategy or the present prompts`);
  }
  for (const file of files) new Override(promptsIn(folder), file.name).save(file.text);
  if (!twin) markAsVariant(folder, { profile });
}

/** What adopting a variant would write. `revision` changes whenever the variant or one of those files does. */
export function planAdoption(services: Services, name: string) {
  const variant = readVariant(services, name);
  const { profile } = variant;
  const into = profile ? `profile:${profile}` : EVERY_RUN;
  const writes = variant.files.map(({ name: prompt, text }) => ({
    ...openOverride(services, { name: prompt, profile, into }),
    text,
  }));
  const revision = digest([variant.version, writes.map(({ override }) => override.revision())]).slice(0, 16);
  return {
    ...variant,
    writes,
    revision,
    isInUse: writes.length > 0 && writes.every(({ override, text }) => override.text() === text),
  };
}

export function changesOf(services: Services, name: string, profile: string | undefined) {
  return promptChanges(openScope(services, { profile }), openScope(services, { profile, variant: name }));
}

function freeName(services: Services, stem: string): string {
  for (let number = 1; ; number++) {
    const name = `${stem.slice(0, 56)}${number > 1 ? `-${number}` : ''}`;
    if (!isThere(variantFolder(services.resources.environment.places, name))) return name;
  }
}

function planAt(services: Services, name: string, revision: string) {
  const plan = planAdoption(services, name);
  if (plan.revision === revision) return plan;
  throw new Refusal(409, `"${name}" or your prompts have changed since this was shown, so nothing was done.`);
}

/** Makes a variant's files the user's own. Resolves to the name of the variant that keeps the texts they replace. */
export async function adoptVariant(services: Services, name: string, revision: string): Promise<string | undefined> {
  const scope = { variant: name, profile: readVariant(services, name).profile };
  await openPrompts(services.resources, openScope(services, scope).setup);
  const { writes, profile } = planAt(services, name, revision);
  const locked = writes.find(({ target }) => target?.locked)?.target?.locked;
  if (locked) throw new Refusal(409, locked);
  const lost = writes.filter(({ override, text }) => (override.text() ?? text) !== text);
  const before = lost.length > 0 ? freeName(services, `before-${name}`) : undefined;
  if (before) {
    const folder = folderToWrite(services, before);
    for (const { override } of lost) writeAtomically(join(folder, `${override.name}.md`), override.text() ?? '');
    markAsVariant(folder, { profile });
  }
  for (const { override, text } of writes) override.save(text);
  return before;
}

export function removeVariant(services: Services, name: string, version: string): void {
  if (readVariant(services, name).version !== version) {
    throw new Refusal(409, `"${name}" has changed since this was shown, so it was not deleted.`);
  }
  rmSync(folderToWrite(services, name), { recursive: true });
}
