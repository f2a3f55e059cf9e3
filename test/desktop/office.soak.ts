import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { test, vi } from 'vitest';
import { OFFICE_JOBS } from '../../bench/desktop/office-jobs.js';
import { useDesktop } from './desktop.ts';

const desktop = useDesktop();
vi.setConfig({ testTimeout: 900_000 });

for (const [name, { surface, run }] of Object.entries(OFFICE_JOBS)) {
  test.each([1, 2, 3, 4, 5])(`${name}, round %i`, async (round) => {
    const folder = mkdtempSync(join(desktop.rig.home, 'work-'));
    await run((await desktop.open({ surface, allowPath: [folder] })).act, folder, round);
  });
}
