import { z } from 'zod';
import { storeName } from '../../config/store-name.ts';
import { ErrandError } from '../../core/errors.ts';
import { setting } from '../../core/setting.ts';
import { assign, enrol, readExperiment } from '../../runs/experiments.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

const ownSettings = {
  experiment: setting(storeName.optional(), {
    help: 'take part in this live experiment',
    can: 'use stores',
    value: 'NAME',
  }),
  subject: setting(z.string().trim().min(1).optional(), {
    help: "who the run is for, which decides the experiment's variant",
    can: 'use stores',
    value: 'ID',
  }),
};

/** Counts a run in its experiment before it begins, so that one that crashes is counted too. */
export const experiment: ExtensionDefinition<typeof ownSettings> = {
  group: 'Run',
  settings: ownSettings,
  create({ settings: { experiment: name, subject }, places: { home }, prompts, run }) {
    if (!run || !name) return undefined;
    if (!subject) throw new ErrandError('input', '--experiment needs --subject ID, such as the id of your user.');
    const definition = readExperiment(home, name);
    const variant = assign(definition, subject).name;
    if (!definition.stopped) enrol(home, name, { run: run.id, subject, variant, promptVersion: prompts.version() });
    return {
      finish(result) {
        result.variant = variant;
      },
    };
  },
};
