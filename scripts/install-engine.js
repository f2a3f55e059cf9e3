// Installs node-llama-cpp in engine/, the way a first use does, and lets types, tests and benchmarks import it by name.
import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, runNode } from './prepare-checkout.js';

const installed = join(ROOT, 'engine', 'node_modules');
const link = join(ROOT, 'node_modules', 'node-llama-cpp');

mkdirSync(installed, { recursive: true });
runNode('dist/cli.js', ['doctor', '--install-engine'], ROOT);
if (!existsSync(link)) {
  rmSync(link, { force: true });
  symlinkSync(join(installed, 'node-llama-cpp'), link, 'junction');
}
