import { join } from 'node:path';
import { homeFolder, usualFolders } from './home-folder.ts';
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
export function findPlaces(env: NodeJS.ProcessEnv, cwd = process.cwd(), home?: string): Places {
  const places = {
    home: homeFolder(env, cwd, home),
    cache: usualFolders().cache,
    cwd,
    project: join(cwd, '.errand'),
  };
  keepHomePrivate(places.home, cwd);
  return places;
}
