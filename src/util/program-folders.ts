import { delimiter } from 'node:path';

/** What a shell searches where there is no PATH, as under `env -i`. */
const USUAL_PATH = process.platform === 'win32' ? '' : '/usr/local/bin:/usr/bin:/bin';

export const programFolders = ({ PATH = USUAL_PATH }: NodeJS.ProcessEnv): string[] =>
  PATH.split(delimiter).filter(Boolean);
