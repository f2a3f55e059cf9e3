import { join } from 'node:path';
import type { Reporter } from '../core/reporter.ts';
import type { ModelSettings } from './settings.ts';

/** What opening a model needs from the program around it. */
export interface Host {
  /** The user's cache folder. */
  cache: string;
  /** Where keys, servers' addresses and proxies are read. */
  env: NodeJS.ProcessEnv;
  reporter: Reporter;
  signal?: AbortSignal;
}

export const modelsFolder = (settings: ModelSettings, host: Pick<Host, 'cache'>): string =>
  settings.models ?? join(host.cache, 'models');
