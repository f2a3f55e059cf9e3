import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { agentSettings } from '../agent/settings.ts';
import type { SettingValues } from '../config/catalog.ts';
import type { Places } from '../config/places.ts';
import { findProfile, namesIn, profileNames } from '../config/profiles.ts';
import { savedVariantNames, variantFolder } from '../config/saved-variants.ts';
import { settingsFileIn } from '../config/settings-file.ts';
import { ErrandError } from '../core/errors.ts';
import { parseSpec } from '../models/model-spec.ts';
import { didYouMean } from '../util/nearest.ts';
import { isFolder } from '../util/paths.ts';
import { checkSettings } from './settings.ts';

/** One way of running that is set against others. */
export interface Variant {
  name: string;
  /** What it changes. */
  settings: SettingValues;
}

/** The variant that changes nothing. */
export const CURRENT = 'current';
const UNCHANGED = 'unchanged';

const STRATEGY_NAMES = z.toJSONSchema(agentSettings.strategy).enum?.map(String) ?? [];

/** The settings that a bare word is a value of, judged by what exists. */
function kindsOf(word: string, places: Places): string[] {
  const folder = resolve(places.cwd, word);
  const profiles = profileNames(places);
  const fits: Record<string, boolean> = {
    [existsSync(settingsFileIn(folder, 'profile')) ? 'profile' : 'prompts']: word !== '' && isFolder(folder),
    ...(profiles.includes(word) && { profile: true }),
    strategy: STRATEGY_NAMES.includes(word),
    model: /^(local$|[a-z]{2,}:)/.test(word),
  };
  return Object.keys(fits).filter((name) => fits[name]);
}

/** Whether a word stands for a variant without one being saved under it. */
export const isVariantName = (word: string, places: Places): boolean =>
  word === CURRENT || word === UNCHANGED || kindsOf(word, places).length > 0;

function kindOf(word: string, places: Places): string {
  const [kind, ...others] = kindsOf(word, places);
  if (kind && others.length === 0) return kind;
  if (kind) {
    const choices = [kind, ...others].map((name) => `${name}=${word}`).join(' or ');
    throw new ErrandError('input', `The variant "${word}" can mean several things. Write ${choices}.`);
  }
  const advice = didYouMean(word, [...savedVariantNames(places), ...profileNames(places), ...STRATEGY_NAMES, CURRENT]);
  throw new ErrandError('input', `The variant "${word}" is no folder, profile, model or strategy.${advice}`);
}

/** Reads a saved variant, a folder, profile, model or strategy, `current`, or `setting=value`, several of which are joined by `+`. */
export function parseVariant(name: string, places: Places): Variant {
  if (name === CURRENT && !isFolder(resolve(places.cwd, name))) return { name, settings: {} };
  if (savedVariantNames(places).includes(name)) return { name, settings: { prompts: [variantFolder(places, name)] } };
  const pairs = /^[\w-]+=/.test(name)
    ? name.split(/\+(?=[\w-]+=)/).map((pair) => pair.split(/=(.*)/s, 2))
    : [[kindOf(name, places), name]];
  const settings = checkSettings(Object.fromEntries(pairs), places.cwd, (key) => `In the variant "${name}", ${key}`);
  if (typeof settings.model === 'string') parseSpec(settings.model);
  if (Array.isArray(settings.profile)) {
    // A stored variant is used from other folders too.
    const known = profileNames(places);
    const lasting = (profile: string) => (known.includes(profile) ? profile : findProfile(profile, places)[0]?.folder);
    settings.profile = namesIn(settings.profile).map(lasting);
  }
  return { name, settings };
}

/** A variant's settings, to be laid over the others. Its prompt folders go on top of those already in use. */
export const variantOver = ({ settings }: Pick<Variant, 'settings'>, prompts: readonly string[]): SettingValues =>
  Array.isArray(settings.prompts) ? { ...settings, prompts: [...settings.prompts, ...prompts] } : settings;

/** A lone variant is set against things as they are. One that is named twice is set against itself. */
export function variantsOf(written: string[], places: Places): Variant[] {
  const variants = written.map((name, index) => {
    const copy = written.slice(0, index + 1).filter((other) => other === name).length;
    return { ...parseVariant(name, places), name: copy > 1 ? `${name} (${copy})` : name };
  });
  if (variants.length > 1) return variants;
  return [{ name: written[0] === CURRENT ? UNCHANGED : CURRENT, settings: {} }, ...variants];
}
