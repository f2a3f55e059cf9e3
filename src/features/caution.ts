import type { FeatureDefinition } from './feature-host.ts';

/** Holds a small model to the task and to what was seen: it does nothing unasked, and claims nothing unproved. */
export const caution: FeatureDefinition = {
  async create({ settings, run, user }) {
    if (!run || !settings.requireEvidence) return undefined;
    return (await import('./caution/caution-feature.ts')).cautionFeature(run.context, user, run.scripted);
  },
};
