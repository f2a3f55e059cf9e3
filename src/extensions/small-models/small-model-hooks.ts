import type { Extension } from '../../agent/extension.ts';
import type { Notation } from '../../agent/notation.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import { cautionHooks } from './caution/caution-hooks.ts';
import { Guide } from './guide/guide.ts';
import { withoutLabels } from './guide/without-labels.ts';
import type { SmallModelSettings } from './settings.ts';

/** The guide words each step, the explorer takes the steps itself where it can, and caution holds both to the task. */
export function smallModelHooks(host: RunExtensionHost<SmallModelSettings>): Extension {
  const { run, settings, customParts, user } = host;
  const { schema, rowSchema, out, collect } = settings;
  const wantsData = [customParts.schema, customParts.rowSchema, schema, rowSchema, out, collect].some(Boolean);
  const notation: Notation = { forStep: (task, screen) => new Guide({ ...run, task }, screen), read: withoutLabels };
  return {
    ...(settings.requireEvidence && cautionHooks(run, user)),
    async strategy(options, next) {
      const stepByStep = () => next(settings.guide ? { ...options, notation } : options);
      // A script asks for one line's repair, where the explorer would set out on the whole task.
      if (!settings.explore || run.scripted || settings.strategy !== 'direct' || wantsData) return stepByStep();
      return (await import('./explore/explore.ts')).explore(host, stepByStep);
    },
  };
}
