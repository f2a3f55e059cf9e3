// Does each office job once, from the program's start to the check of the saved file.
import { OFFICE_JOBS } from './office-jobs.js';
import { onRig } from './on-rig.js';

await onRig(async (inWorkspace) => {
  const rows = {};
  for (const [name, { surface, run }] of Object.entries(OFFICE_JOBS)) {
    const began = performance.now();
    const fault = await inWorkspace(surface, ({ act, folder }) => run(act, folder, 1)).catch((error) => error);
    if (fault) console.error(`${name}\n${fault.message}\n`);
    if (fault) process.exitCode = 1;
    rows[name] = { passed: !fault, seconds: Math.round((performance.now() - began) / 1000) };
  }
  console.table(rows);
});
