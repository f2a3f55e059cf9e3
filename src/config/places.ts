import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { keepHomePrivate } from './private-home.ts';

/** Where Errand keeps things. */
export interface Places {
  /** The user's data: settings, prompts, runs. */
  home: string;
  /** What can be fetched again: models and browsers. */
  cache: string;
  cwd: string;
  /** The working folder's `.errand`. */
  project: string;
}

/** The data folder is made private on the way, since all that Errand stores is found through here. */
export function findPlaces(env: NodeJS.ProcessEnv, cwd = process.cwd(), home = env.ERRAND_HOME): Places {
  const defaults = envPaths('errand', { suffix: '' });
  const places = {
    home: resolve(cwd, home || defaults.data),
    cache: defaults.cache,
    cwd,
    project: join(cwd, '.errand'),
  };
  keepHomePrivate(places.home, cwd);
  return places;
}
