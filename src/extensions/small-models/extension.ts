import type { ExtensionDefinition } from '../common/extension-host.ts';
import { type DataRequest, smallModelSettings } from './settings.ts';

/** Help for a model that is too small to work a screen unaided. The profile `small` switches all of it on. */
export const smallModels: ExtensionDefinition<typeof smallModelSettings, DataRequest> = {
  group: 'Prompts',
  settings: smallModelSettings,
  async create({ run, ...host }) {
    const { guide, explore, requireEvidence } = host.settings;
    if (!run || !(guide || explore || requireEvidence)) return undefined;
    return (await import('./small-model-hooks.ts')).smallModelHooks({ ...host, run });
  },
};
