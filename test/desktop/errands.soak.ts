import { test } from 'vitest';
import { useDesktop } from './desktop.ts';
import { ERRANDS } from './errands.ts';

const desktop = useDesktop();

for (const [name, job] of Object.entries(ERRANDS)) {
  test.each([...Array(10).keys()])(`${name}, round %i`, async (round) =>
    job(await desktop.connect(), desktop.rig.home, round),
  );
}
