import { existsSync } from 'node:fs';
import { ErrandError } from '../core/errors.ts';
import { memoryPath } from '../memory/store-paths.ts';
import type { FeatureDefinition } from './feature-host.ts';
import { forgetMemory, saveMemory, searchMemory, usableCalls } from './memory/memory-calls.ts';

/** Facts and experience that outlast a run. While the store is empty, no database and no embedder is loaded. */
export const memory: FeatureDefinition = {
  actions: [saveMemory, searchMemory, forgetMemory],
  offer(settings, { places }) {
    const path = memoryPath(places.home, settings.memory);
    return { actions: path ? usableCalls(existsSync(path), settings.freezeMemory) : [] };
  },
  async create(host) {
    const { run, settings, places } = host;
    const path = memoryPath(places.home, settings.memory);
    if (run && settings.learn && !path) {
      throw new ErrandError('input', '--learn needs a store to keep what is learnt. Name one with --memory NAME.');
    }
    if (run && settings.learn && settings.freezeMemory) {
      throw new ErrandError('input', '--learn cannot add to a frozen store. Leave it out, or give --no-freeze-memory.');
    }
    return run && path ? (await import('./memory/memory-feature.ts')).memoryFeature({ ...host, run }, path) : undefined;
  },
};
