import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const local = (path) => fileURLToPath(new URL(path, import.meta.url));
export const CACHE = local('../../.cache/bench-browser');
export const CORPUS = join(CACHE, 'corpus');
export const BROWSER = local('quiet-browser.sh');
export const peerFile = (path) => join(CACHE, 'peers', 'node_modules', path);
export const AGENT_BROWSER = peerFile(`agent-browser/bin/agent-browser-${process.platform}-${process.arch}`);

const PEERS = {
  '@playwright/cli': '0.1.22',
  '@playwright/mcp': '0.0.83',
  'agent-browser': '0.41.2',
  'chrome-devtools-mcp': '1.11.0',
  'playwright-core': '1.65.2',
};

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const run = (program, args, cwd) => execFileSync(program, args, { cwd, stdio: ['ignore', 2, 2] });

/** Builds the corpus and installs the peers, outside our lock file. Returns the corpus's pages. */
export function prepare(needsCorpus = true) {
  mkdirSync(CORPUS, { recursive: true });
  if (needsCorpus && !existsSync(join(CORPUS, 'pages.json'))) run('bash', [local('corpus.sh'), CORPUS]);
  const isInstalled = ([name, version]) =>
    existsSync(peerFile(name)) && readJson(peerFile(`${name}/package.json`)).version === version;
  if (!Object.entries(PEERS).every(isInstalled)) {
    const folder = join(CACHE, 'peers');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, 'package.json'), JSON.stringify({ private: true, dependencies: PEERS }));
    run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
  }
  chmodSync(AGENT_BROWSER, 0o755);
  return needsCorpus ? readJson(join(CORPUS, 'pages.json')) : [];
}
