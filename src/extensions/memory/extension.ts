import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import { setting } from '../../core/setting.ts';
import { offIsTighter } from '../../core/tighter.ts';
import { memoryPath } from '../../retrieval/store-paths.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { forgetMemory, saveMemory, searchMemory, usableCalls } from './memory-calls.ts';

const ownSettings = {
  learn: setting(z.boolean().default(false), {
    help: 'have a model write down lessons and facts after the run',
    can: offIsTighter,
  }),
};

/** Facts and experience that outlast a run. While the store is empty, no database and no embedder is loaded. */
export const memory: ExtensionDefinition<typeof ownSettings, { verify: boolean | undefined; guide: boolean }> = {
  group: 'Memory',
  settings: ownSettings,
  actions: [saveMemory, searchMemory, forgetMemory],
  offer(settings, { places }) {
    const path = memoryPath(places.home, settings.memory);
    return { actions: path ? usableCalls(existsSync(path) && !settings.scratchMemory, settings.freezeMemory) : [] };
  },
  async create(host) {
    const { run, settings, places } = host;
    const path = memoryPath(places.home, settings.memory);
    if (run && settings.learn && (!path || settings.scratchMemory)) {
      throw new ErrandError('input', '--learn needs a store to keep what is learnt. Name one with --memory NAME.');
    }
    if (run && settings.learn && settings.freezeMemory) {
      throw new ErrandError('input', '--learn cannot add to a frozen store. Leave it out, or give --no-freeze-memory.');
    }
    if (!run || !path) return undefined;
    const own = settings.scratchMemory ? join(run.folder, 'memory.db') : path;
    return (await import('./memory-hooks.ts')).memoryHooks({ ...host, run }, own);
  },
};
