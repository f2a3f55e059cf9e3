import { ensureBrowser, prepareCheckout, ROOT, runNode } from './prepare-checkout.js';

const args = process.argv.slice(2);
const projects = args.includes('--project') ? [] : ['--project', 'main', '--project', 'inference'];

prepareCheckout();
runNode('scripts/system-packages.js', args.includes('soak') ? ['--soak'] : [], ROOT);
runNode('scripts/install-engine.js', [], ROOT);
ensureBrowser(ROOT);
runNode('node_modules/vitest/vitest.mjs', ['run', ...projects, ...args], ROOT);
