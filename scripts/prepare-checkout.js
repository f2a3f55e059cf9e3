// Installs and builds a checkout, skipping what is done. It runs before any dependency exists, so it uses none.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

function stop(message) {
  console.error(`errand: ${message}`);
  process.exit(2);
}

function npm(args, doing) {
  console.error(`${doing}…`);
  const viaNode = /npm-cli\.js$/.test(process.env.npm_execpath ?? '');
  const [program, ...start] = viaNode ? [process.execPath, process.env.npm_execpath] : ['npm'];
  // Standard output is kept for the command's own answer.
  const options = { cwd: ROOT, stdio: ['ignore', 2, 2], shell: !viaNode && process.platform === 'win32' };
  const { status } = spawnSync(program, [...start, ...args], options);
  if (status !== 0) stop(`"npm ${args.join(' ')}" failed, as shown above. Mend that and run this again.`);
}

/** Does `work` unless `stamp` shows that it was done for these very files. */
function unlessDone(stamp, files, work) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(file).update(readFileSync(join(ROOT, file)));
  const wanted = hash.digest('hex');
  const path = join(ROOT, stamp);
  if (existsSync(path) && readFileSync(path, 'utf8') === wanted) return;
  work();
  writeFileSync(path, wanted);
}

export function prepareCheckout() {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    stop(`Node ${process.versions.node} is too old. Install 20.19 or later.`);
  unlessDone('node_modules/.errand-installed', ['package-lock.json'], () =>
    npm(['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], 'Installing dependencies'),
  );
  const sources = ['src', 'ui']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
    .filter((file) => statSync(join(ROOT, file)).isFile());
  unlessDone('dist/.built', ['package-lock.json', 'tsdown.config.js', ...sources.sort()], () =>
    npm(['run', '--silent', 'build'], 'Building'),
  );
}

/** Runs a Node script to its end, and ends this process the same way if it fails. */
export function runNode(script, args, cwd) {
  // Ctrl-C reaches the child too, which then stops cleanly.
  process.on('SIGINT', () => {});
  const { status } = spawnSync(process.execPath, [join(ROOT, script), ...args], { cwd, stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

export const ensureBrowser = (cwd) => runNode('dist/cli.js', ['doctor', '--install-browser'], cwd);
