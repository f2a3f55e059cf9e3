import { join, sep } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import { packagePath } from '../core/package-root.ts';
import { isFolder } from '../core/paths.ts';
import type { Reporter } from '../core/reporter.ts';
import { settingInfo } from '../core/setting.ts';
import { isEmbedded } from '../models/model-spec.ts';
import type { Layer } from '../prompts/prompts.ts';
import type { Places } from './places.ts';
import { findProfile } from './profiles.ts';
import { checkSettings, type SettingValues, settingsFromEnvironment, settingsFromFile } from './setting-source.ts';
import { SETTING_SCHEMAS, type Settings, settingsSchema } from './settings.ts';
import { isTrusted, needsTrust } from './trust.ts';

export interface Configuration {
  /** The calls taken from a caller of `act`, who keeps those that only the embedded model is spared. */
  withoutByHand: string[];
  settings: Settings;
  /** Where prompts are looked up; the first match wins. */
  layers: Layer[];
  /** Whether the user chose a model, rather than getting the default. */
  modelChosen: boolean;
}

export interface Surroundings {
  places: Places;
  env: NodeJS.ProcessEnv;
  reporter: Reporter;
}

function readSettings(file: string, { places, reporter }: Surroundings): SettingValues {
  const inProject = file.startsWith(places.project + sep);
  const values = settingsFromFile(file, inProject ? places.cwd : join(file, '..'));
  const sensitive = inProject ? Object.keys(values).filter(needsTrust) : [];
  if (sensitive.length === 0 || isTrusted(places)) return values;
  reporter.notice(`Ignoring ${sensitive.join(', ')} in ${file}. If you trust this folder, run "errand trust".`);
  return Object.fromEntries(Object.entries(values).filter(([key]) => !needsTrust(key)));
}

/**
 * Settings come from `given`, then the environment, the project, the home folder and the profiles, in that order.
 * `ownModel` says that the caller brings a model object, which stands in for the `model` setting.
 */
export function loadConfiguration(given: SettingValues, around: Surroundings, ownModel = false): Configuration {
  const { places, env } = around;
  const chosen = {
    ...readSettings(join(places.home, 'config.yaml'), around),
    ...readSettings(join(places.project, 'config.yaml'), around),
    ...settingsFromEnvironment(env, places.cwd),
    ...checkSettings(given, places.cwd, (key) => `The option "${key}"`),
  };
  const settingsWith = (profiles: Layer[]): Settings => {
    const files = profiles.map(({ folder }) => readSettings(join(folder, 'profile.yaml'), around));
    return settingsSchema.parse(Object.assign({}, ...files.reverse(), chosen));
  };
  const names = new Set(settingsWith([]).profile.flatMap((list) => list.split(/\s*,\s*/)));
  const profiles = [...names].filter((name) => name !== 'default').flatMap((name) => findProfile(name, places));
  let settings = settingsWith(profiles);
  const withoutByHand = settings.without;
  if (!ownModel && isEmbedded(settings.model) && !names.has('default') && !names.has('small')) {
    profiles.push(...findProfile('small', places));
    settings = settingsWith(profiles);
  }

  const missing = settings.prompts.find((folder) => !isFolder(folder));
  if (missing) throw new ErrandError('input', `The prompts folder ${missing} does not exist. Check --prompts.`);
  const layers = [
    ...settings.prompts.map((folder) => ({ name: '--prompts', folder })),
    { name: 'project', folder: join(places.project, 'prompts') },
    { name: 'home', folder: join(places.home, 'prompts') },
    ...profiles,
    { name: 'default', folder: packagePath('prompts', 'default') },
  ];
  // A folder counts once, at its highest place, or a file that extends its own name would meet itself.
  const distinct = layers.filter(({ folder }, index) => layers.findIndex((layer) => layer.folder === folder) === index);
  return { settings, withoutByHand, layers: distinct, modelChosen: ownModel || 'model' in chosen };
}

/** The settings that may be stored or shown: none that can hold a credential. */
export const publicSettings = (settings: Settings): SettingValues =>
  Object.fromEntries(
    Object.entries(settings).filter(([key]) => {
      const schema = SETTING_SCHEMAS.get(key);
      return schema && !settingInfo(schema).secret;
    }),
  );
