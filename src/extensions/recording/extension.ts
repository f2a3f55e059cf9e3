import { join } from 'node:path';
import { z } from 'zod';
import { setting } from '../../core/setting.ts';
import { writeAtomically } from '../../util/files.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

const ownSettings = {
  record: setting(z.boolean().default(false), {
    help: 'keep a screenshot of each step, console errors and failed requests',
    can: 'tune',
  }),
};

/** Keeps a screenshot of each step and of the end, with console errors and failed requests, beside the journal. */
export const recording: ExtensionDefinition<typeof ownSettings> = {
  group: 'Run',
  settings: ownSettings,
  create({ settings, operator, run }) {
    if (!run || !settings.record) return undefined;
    const record = async (name: string) => {
      // A frozen or dialog-blocked tab gives no picture, and that must not end the run.
      const picture = await operator.screenshot().catch(() => undefined);
      const screenshot = picture && `${name}.png`;
      if (screenshot) writeAtomically(join(run.folder, screenshot), picture, 0o600);
      run.emit({ type: 'recorded', screenshot, ...operator.takeFaults() });
    };
    return { beganStep: () => record(`step-${run.meter.steps}`), finish: () => record('end') };
  },
};
