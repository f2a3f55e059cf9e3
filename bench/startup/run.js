// Times `errand --help` beside an empty Node program, interleaved.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { median } from '../support/median.js';

const ROUNDS = 21;
const TARGET = 3;
const commands = {
  node: ['-e', '0'],
  errand: [fileURLToPath(new URL('../../dist/cli.js', import.meta.url)), '--help'],
};
const times = { node: [], errand: [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const [name, args] of Object.entries(commands)) {
    const began = performance.now();
    execFileSync(process.execPath, args);
    times[name].push(performance.now() - began);
  }
}
const [node, errand] = [median(times.node), median(times.errand)];
console.log(`node -e 0: ${node.toFixed(0)} ms; errand --help: ${errand.toFixed(0)} ms`);
console.log(`${(errand / node).toFixed(2)}x (target: at most ${TARGET}x) ${errand / node <= TARGET ? 'pass' : 'miss'}`);
