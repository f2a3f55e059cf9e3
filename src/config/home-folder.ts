import { resolve } from 'node:path';
import envPaths from 'env-paths';

export const usualFolders = () => envPaths('errand', { suffix: '' });

export const homeFolder = (env: NodeJS.ProcessEnv, cwd = process.cwd(), home = env.ERRAND_HOME): string =>
  resolve(cwd, home || usualFolders().data);
