import { join } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import type { SettingsOf } from '../core/setting.ts';
import { packagePath } from '../util/package-root.ts';
import { isFolder } from '../util/paths.ts';
import type { SettingValues } from './catalog.ts';
import type { Environment } from './environment.ts';
import type { layerSettings } from './layer-settings.ts';
import { type Layer, namesIn } from './profiles.ts';
import { withSavedVariants } from './saved-variants.ts';
import { checkValues, settingsFromEnvironment } from './setting-source.ts';
import { type Source, Sources } from './sources.ts';
import { withTranslations } from './translated-layers.ts';

export interface Configuration<Settings> {
  settings: Settings;
  /** The settings as they would be without the automatic profile. */
  chosen: Settings;
  /** The keys that have a value from somewhere other than a profile or a default. */
  explicit: string[];
  /** Where prompts are looked up; the first match wins. */
  layers: Layer[];
}

/** The strongest comes first. */
const merged = (all: { values: SettingValues }[]): SettingValues =>
  Object.assign({}, ...all.map(({ values }) => values).reverse());

/**
 * Settings come from `given`, then the environment, the project, the home folder and the profiles, in that order.
 * `automaticProfile` may name one more profile, which goes under the others unless the user names `default`.
 */
export function loadConfiguration<Settings extends SettingsOf<typeof layerSettings>>(
  given: SettingValues,
  environment: Environment,
  automaticProfile: (chosen: Settings) => string | undefined,
): Configuration<Settings> {
  const { places, catalog, env } = environment;
  const sources = new Sources(environment);
  const { home, project } = sources;
  const direct = {
    ...settingsFromEnvironment(catalog, env, places.cwd),
    ...checkValues(catalog, given, places.cwd, (key) => `The option "${key}"`),
  };

  const projectChooses = 'profile' in project.values && !('profile' in direct);
  const replaces = projectChooses && Boolean(project.isTrusted?.('profile'));
  const ownNames = replaces ? [] : [...new Set(namesIn(direct.profile ?? home.values.profile))];
  const added = projectChooses
    ? [...new Set(namesIn(project.values.profile))].filter((name) => !ownNames.includes(name))
    : [];
  const names = [...added, ...ownNames];
  const profiles = [
    ...sources.profiles(added, replaces ? 'project' : 'stranger'),
    ...sources.profiles(ownNames, 'user', 'profile' in direct ? places.cwd : places.home),
  ];

  const own = catalog.withDefaults(merged([{ values: direct }, home, ...profiles.filter((one) => !one.isTrusted)]));
  const admitted = <Kind extends Source>(source: Kind) => ({ ...source, ...sources.admitted(source, own, direct) });
  const fromProject = admitted(project);
  const stated = [{ values: direct }, fromProject, home];
  const counted = profiles.map(admitted);
  // What is stored here may be given again as the user's word, so a profile that was held back is not named.
  const isHeldBack = (name: string) => added.includes(name) && counted.some((one) => one.name === name && !one.isWhole);
  const profile = names.filter((name) => !isHeldBack(name));
  const settingsNow = (): Settings => {
    const revoked = [fromProject, ...counted].flatMap((source) => source.revoked.map((key) => [key, false]));
    const values = { ...merged([...stated, ...counted]), profile, ...Object.fromEntries(revoked) };
    return catalog.withDefaults(values) as Settings;
  };

  const chosen = settingsNow();
  const automatic = automaticProfile(chosen);
  const isAdded = automatic && !names.includes(automatic) && !names.includes('default');
  if (isAdded) counted.push(...sources.profiles([automatic], 'user').map(admitted));
  const settings = isAdded ? settingsNow() : chosen;

  const missing = settings.prompts.find((folder) => !isFolder(folder));
  if (missing) throw new ErrandError('input', `The prompts folder ${missing} does not exist. Check --prompts.`);
  const layers = [
    ...settings.prompts.map((folder) => ({ name: '--prompts', folder })),
    ...[{ name: 'project', folder: join(places.project, 'prompts') }].filter((layer) => sources.mayRead(layer)),
    { name: 'home', folder: join(places.home, 'prompts') },
    ...withTranslations(
      counted.filter(({ isTrusted, layer }) => !isTrusted || sources.mayRead(layer)).map(({ layer }) => layer),
      { name: 'default', folder: packagePath('prompts', 'default') },
    ),
  ];
  // A folder counts once, at its highest place, or a file that extends its own name would meet itself.
  const distinct = layers.filter(({ folder }, index) => layers.findIndex((layer) => layer.folder === folder) === index);
  return { settings, chosen, explicit: Object.keys(merged(stated)), layers: withSavedVariants(distinct) };
}
