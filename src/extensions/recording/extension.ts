import { join } from 'node:path';
import { writeAtomically } from '../../util/files.ts';
import type { ExtensionDefinition } from '../extension-host.ts';

/** Keeps a screenshot of each step and of the end, with console errors and failed requests, beside the journal. */
export const recording: ExtensionDefinition = {
  create({ settings, surface, run }) {
    if (!run || !settings.record) return undefined;
    const record = async (name: string) => {
      const { emit, operator } = run.context();
      // A frozen or dialog-blocked tab gives no picture, and that must not end the run.
      const picture = await operator.screenshot().catch(() => undefined);
      const screenshot = picture && `${name}.png`;
      if (screenshot) writeAtomically(join(run.folder, screenshot), picture, 0o600);
      const evidence = surface.takeEvidence?.() ?? { consoleErrors: [], failedRequests: [] };
      emit({ type: 'recorded', screenshot, ...operator.redact(evidence) });
    };
    return { observed: () => record(`step-${run.context().meter.steps}`), finish: () => record('end') };
  },
};
