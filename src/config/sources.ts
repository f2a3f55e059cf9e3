import { isFolder, isInside } from '../util/paths.ts';
import { admit, type Claim } from './admit.ts';
import type { SettingValues } from './catalog.ts';
import type { Environment } from './environment.ts';
import { findProfile, isInstalled, type Layer, namesIn, profileFolders } from './profiles.ts';
import { isGuard, leavesProject, settingItem, settingsAt } from './project-items.ts';
import { checkNames, nameStrayFiles, settingsFileIn } from './settings-file.ts';
import { HOW_TO_TRUST, type Trust, trustIn } from './trust.ts';

/** A file of settings. One that is not the user's own word is a claim, and says what of it is trusted. */
export type Source = Omit<Claim, 'isTrusted'> & Partial<Claim>;

type Profile = Source & { name: string; layer: Layer };

interface Counted {
  values: SettingValues;
  /** Nothing of it was held back. */
  isWhole: boolean;
  /** The switches that it turns off: a stranger's list of hosts confines the browser, but must open them to nothing. */
  revoked: string[];
}

/** The files of settings as they are now, and whose word each of them is. */
export class Sources {
  readonly home: Source;
  readonly project: Source;
  private readonly environment: Environment;
  private readonly trust: Trust;
  /** The project's own folders that it names as profiles. They stay the project's, whoever else names them. */
  private readonly namedInProject: string[];

  constructor(environment: Environment) {
    const { places } = environment;
    this.environment = environment;
    this.trust = trustIn(environment);
    nameStrayFiles(environment);
    this.home = this.read(places.home, 'config', true);
    this.project = this.read(places.project, 'config', false);
    this.namedInProject = namesIn(this.project.values.profile)
      .flatMap((name) => profileFolders(name, places))
      .filter((folder) => isInside(places.cwd, folder));
  }

  private read(folder: string, stem: 'config' | 'profile', isOwn: boolean): Source {
    const { places, catalog } = this.environment;
    checkNames(folder, stem, this.environment);
    const file = settingsFileIn(folder, stem);
    const values = settingsAt(file, this.environment);
    if (isOwn) return { file, values };
    const isTrusted = (key: string) =>
      this.trust(isGuard(catalog.infoOf(key)) ? settingItem(file, key, values[key], places) : undefined);
    return { file, values, isTrusted };
  }

  /** `by` says whose choice they are: `stranger` is a project that is not trusted to choose. */
  profiles(names: string[], by: 'user' | 'project' | 'stranger', from?: string): Profile[] {
    const { places } = this.environment;
    const isTheProjects = (folder: string) =>
      !isInstalled(folder, places) &&
      (by !== 'user' || isInside(places.project, folder) || this.namedInProject.includes(folder));
    return names
      .filter((name) => name !== 'default')
      .flatMap((name) => findProfile(name, places, from).map((layer) => ({ name, layer })))
      .map(({ name, layer }) => {
        const source = this.read(layer.folder, 'profile', !isTheProjects(layer.folder));
        return { name, layer, ...source, ...(by === 'stranger' && { isTrusted: () => false }) };
      });
  }

  /** What counts of a source. Nothing is said of a guard that `direct` overrules anyway. */
  admitted(source: Source, own: SettingValues, direct: SettingValues): Counted {
    const { file, isTrusted } = source;
    if (!isTrusted) return { values: source.values, isWhole: true, revoked: [] };
    const { catalog, reporter } = this.environment;
    const { profile: _, ...asked } = source.values;
    const { values, ignored, tightened } = admit({ file, values: asked, isTrusted }, own, this.environment);
    const held = tightened.filter((key) => !(key in direct));
    if (ignored.length > 0) reporter.notice(`Ignoring ${ignored.join(', ')} in ${file}. ${HOW_TO_TRUST}`);
    if (held.length > 0) reporter.notice(`Ignoring what would loosen ${held.join(', ')} in ${file}. ${HOW_TO_TRUST}`);
    const fillsAlone = (list: string) => !String(own[list]) && Boolean(String(values[list] ?? '')) && !isTrusted(list);
    const revoked = catalog.infos.filter(({ revokedBy }) => revokedBy && fillsAlone(revokedBy)).map(({ key }) => key);
    return { values, revoked, isWhole: ignored.length + tightened.length + revoked.length === 0 };
  }

  /** A template can include any text file of its layer, so a project's layer must lie inside the project. */
  mayRead({ folder }: Layer): boolean {
    const { places, reporter } = this.environment;
    if (!isFolder(folder) || isInstalled(folder, places) || !leavesProject(folder, places) || this.trust()) return true;
    reporter.notice(`Ignoring the prompts in ${folder}, which lie outside the project. ${HOW_TO_TRUST}`);
    return false;
  }
}
