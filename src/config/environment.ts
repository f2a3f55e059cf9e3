import type { Reporter } from '../core/reporter.ts';
import type { SettingCatalog } from './catalog.ts';
import type { Places } from './places.ts';

/** What settings are read from, and who hears of those that are ignored. */
export interface Environment {
  places: Places;
  catalog: SettingCatalog;
  env: NodeJS.ProcessEnv;
  reporter: Reporter;
}

/** As much of that as it takes to judge a project's files. */
export type Project = Pick<Environment, 'places' | 'catalog'>;
