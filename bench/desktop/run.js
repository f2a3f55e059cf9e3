// Runs the parts that are named, or else all: npm run bench:desktop -- office sheet
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const PARTS = ['observe', 'office', 'sheet'];

const named = process.argv.slice(2);
if (named.some((part) => !PARTS.includes(part))) throw new Error(`The parts are: ${PARTS.join(', ')}.`);
for (const part of named.length > 0 ? named : PARTS) {
  const file = fileURLToPath(new URL(`${part}.js`, import.meta.url));
  if (spawnSync(process.execPath, [file], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
