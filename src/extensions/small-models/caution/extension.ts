import type { ExtensionDefinition } from '../../extension-host.ts';

/** Holds a small model to the task and to what was seen: it does nothing unasked, and claims nothing unproved. */
export const caution: ExtensionDefinition = {
  async create({ settings, run, user }) {
    if (!run || !settings.requireEvidence) return undefined;
    return (await import('./caution-hooks.ts')).cautionHooks(run.context, user, run.scripted);
  },
};
