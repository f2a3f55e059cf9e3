import { join } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import type { Reporter } from '../core/reporter.ts';
import { isEmbedded } from '../models/model-spec.ts';
import type { Layer } from '../prompts/prompts.ts';
import { packagePath } from '../util/package-root.ts';
import { isFolder } from '../util/paths.ts';
import type { Places } from './places.ts';
import { namesIn } from './profiles.ts';
import { checkSettings, type SettingValues, settingsFromEnvironment } from './setting-source.ts';
import { infoOf, SETTING_SCHEMAS, type Settings, settingsSchema } from './settings.ts';
import { type Source, Sources } from './sources.ts';

export interface Configuration {
  /** The calls taken from a caller of `act`, who keeps those that only the embedded model is spared. */
  withoutByHand: string[];
  settings: Settings;
  /** Where prompts are looked up; the first match wins. */
  layers: Layer[];
  /** Whether the user chose a model, rather than getting the default. */
  modelChosen: boolean;
}

export interface Environment {
  places: Places;
  env: NodeJS.ProcessEnv;
  reporter: Reporter;
}

/** The strongest comes first. */
const merged = (all: { values: SettingValues }[]): SettingValues =>
  Object.assign({}, ...all.map(({ values }) => values).reverse());

/**
 * Settings come from `given`, then the environment, the project, the home folder and the profiles, in that order.
 * `ownModel` says that the caller brings a model object, which stands in for the `model` setting.
 */
export function loadConfiguration(given: SettingValues, environment: Environment, ownModel = false): Configuration {
  const { places, env } = environment;
  const sources = new Sources(environment);
  const { home, project } = sources;
  const direct = {
    ...settingsFromEnvironment(env, places.cwd),
    ...checkSettings(given, places.cwd, (key) => `The option "${key}"`),
  };

  const projectChooses = 'profile' in project.values && !('profile' in direct);
  const replaces = projectChooses && Boolean(project.isTrusted?.('profile'));
  const ownNames = replaces ? [] : [...new Set(namesIn(direct.profile ?? home.values.profile))];
  const added = projectChooses
    ? [...new Set(namesIn(project.values.profile))].filter((name) => !ownNames.includes(name))
    : [];
  const profiles = [
    ...sources.profiles(added, replaces ? 'project' : 'stranger'),
    ...sources.profiles(ownNames, 'user', 'profile' in direct ? places.cwd : places.home),
  ];
  const own = settingsSchema.parse(
    merged([{ values: direct }, home, ...profiles.filter(({ isTrusted }) => !isTrusted)]),
  );
  const admitted = <Kind extends Source>(source: Kind) => ({ ...source, ...sources.admitted(source, own, direct) });
  const fromProject = admitted(project);
  const chosen = [{ values: direct }, fromProject, home];
  const counted = profiles.map(admitted);

  // What is stored here may be given again as the user's word, so a profile that was held back is not named.
  const isHeldBack = (name: string) => added.includes(name) && counted.some((one) => one.name === name && !one.isWhole);
  const profile = [...added, ...ownNames].filter((name) => !isHeldBack(name));
  const settingsNow = (): Settings => {
    const closed = [fromProject, ...counted].some(({ opensHosts }) => opensHosts) && { grantHosts: false };
    return settingsSchema.parse({ ...merged([...chosen, ...counted]), profile, ...closed });
  };
  let settings = settingsNow();
  const withoutByHand = settings.without;
  if (
    !ownModel &&
    isEmbedded(settings.model) &&
    ![...added, ...ownNames].some((name) => /^(default|small)$/.test(name))
  ) {
    counted.push(...sources.profiles(['small'], 'user').map(admitted));
    settings = settingsNow();
  }

  const missing = settings.prompts.find((folder) => !isFolder(folder));
  if (missing) throw new ErrandError('input', `The prompts folder ${missing} does not exist. Check --prompts.`);
  const layers = [
    ...settings.prompts.map((folder) => ({ name: '--prompts', folder })),
    ...[{ name: 'project', folder: join(places.project, 'prompts') }].filter((layer) => sources.mayRead(layer)),
    { name: 'home', folder: join(places.home, 'prompts') },
    ...counted.filter(({ isTrusted, layer }) => !isTrusted || sources.mayRead(layer)).map(({ layer }) => layer),
    { name: 'default', folder: packagePath('prompts', 'default') },
  ];
  // A folder counts once, at its highest place, or a file that extends its own name would meet itself.
  const distinct = layers.filter(({ folder }, index) => layers.findIndex((layer) => layer.folder === folder) === index);
  return { settings, withoutByHand, layers: distinct, modelChosen: ownModel || 'model' in merged(chosen) };
}

/** The settings that may be stored or shown: none that can hold a credential. */
export const publicSettings = (settings: Settings): SettingValues =>
  Object.fromEntries(Object.entries(settings).filter(([key]) => SETTING_SCHEMAS.has(key) && !infoOf(key).secret));
