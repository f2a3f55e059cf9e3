import { join } from 'node:path';
import type { Places } from '../config/places.ts';
import { profileFolders, profileNames } from '../config/profiles.ts';
import { ErrandError } from '../core/errors.ts';
import { readRecord, Translation } from '../prompts/translation/translation.ts';
import { isFolder } from '../util/paths.ts';
import { fold } from '../util/text.ts';
import type { Setup } from './resources.ts';

const MAX_NAME = 60;

/** A code such as `de` or `pt-BR` stands for the language's English name. */
function nameOf(written: string): string {
  const isCode = /^[a-z]{2}(-[A-Za-z]{2}|-[A-Z][a-z]{3})?$/.test(written);
  return (isCode && new Intl.DisplayNames('en', { type: 'language', fallback: 'none' }).of(written)) || written;
}

const slugOf = (name: string): string =>
  fold(name)
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

export const isEnglish = (language: string): boolean => /\benglish\b/i.test(nameOf(language));

/** The profile of a language, found by its own name or by its language's. A new one goes in `to`, or in the project. */
export function findTranslation(
  written: string,
  places: Places,
  to?: string,
): { profile: string; translation: Translation } {
  const name = nameOf(written.trim());
  const slug = slugOf(name);
  if (!slug || name.length > MAX_NAME)
    throw new ErrandError('input', 'Name a language, such as French, Deutsch or pt-BR.');
  const languageOf = (profile: string) =>
    profileFolders(profile, places).flatMap((one) => readRecord(one)?.language ?? [])[0];
  const known = profileNames(places);
  const profile = known.includes(slug) ? slug : (known.find((one) => slugOf(languageOf(one) ?? '') === slug) ?? slug);
  const folders = known.includes(profile) ? profileFolders(profile, places) : [];
  const language = folders.length > 0 ? languageOf(profile) : name;
  if (!language && !to) {
    throw new ErrandError('input', `The profile "${profile}" is no translation. Name a folder for one with --to.`);
  }
  const folder = to ?? join(places.project, 'profiles', profile);
  const below = to ? [] : folders.filter((one) => one !== folder && isFolder(one));
  return {
    profile: to ?? profile,
    translation: new Translation(readRecord(folder)?.language ?? language ?? name, folder, below),
  };
}

/** The translation among a run's layers, or else that of its `--language`, which may have nothing yet. */
export function translationInUse({ layers, settings, environment }: Setup): Translation | undefined {
  const [top, ...below] = layers.filter(({ translates }) => translates && translates === layers.at(-1)?.folder);
  if (top) {
    const folders = below.map(({ folder }) => folder);
    return new Translation(readRecord(top.folder)?.language ?? top.name, top.folder, folders);
  }
  const { language } = settings;
  if (!language || isEnglish(language) || !slugOf(language) || language.length > MAX_NAME) return undefined;
  return findTranslation(language, environment.places).translation;
}
