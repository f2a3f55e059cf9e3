import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createErrand } from '../../dist/index.js';
import { startRig } from '../../test/desktop/rig.js';

/** Starts a desktop, and gives `work` the way to open a workspace on it, with a folder whose files may be opened. */
export async function onRig(work) {
  const rig = await startRig();
  for (const [name, value] of Object.entries({ ...rig.env, ERRAND_HOME: join(rig.home, 'errand') })) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  async function inWorkspace(surface, use) {
    const folder = mkdtempSync(join(rig.home, 'work-'));
    const errand = createErrand({ surface, allowPath: [folder] });
    try {
      const workspace = await errand.open();
      const act = async (calls) => {
        const { ok, effects, text } = await workspace.act(calls);
        if (!ok) throw new Error(effects);
        return `${effects}\n\n${text}`;
      };
      return await use({ workspace, act, folder });
    } finally {
      await errand.close();
      await rig.endPrograms();
    }
  }
  try {
    await work(inWorkspace);
  } finally {
    await rig.stop();
  }
}
