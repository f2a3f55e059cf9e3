import { ErrandError } from '../../core/errors.ts';
import { assign, enrol, readExperiment } from '../../runs/experiments.ts';
import type { ExtensionDefinition } from '../extension-host.ts';

/** Counts a run in its experiment before it begins, so that one that crashes is counted too. */
export const experiment: ExtensionDefinition = {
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
