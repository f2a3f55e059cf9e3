import { ensureBrowser, prepareCheckout, runNode } from './prepare-checkout.js';

const NEED_A_BROWSER = ['run', 'observe', 'login', 'eval'];
const args = process.argv.length > 2 ? process.argv.slice(2) : ['demo'];
// npm moves to the package's root, but paths in the arguments count from where the user was.
const cwd = process.env.INIT_CWD;

prepareCheckout();
const bringsOwn = args.some((arg) => /^--(surface|cdp|browser|help)\b/.test(arg));
if (NEED_A_BROWSER.includes(args[0]) && !bringsOwn) ensureBrowser(cwd);
runNode('dist/cli.js', args, cwd);
