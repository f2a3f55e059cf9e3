import { existsSync, readdirSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { defineConfig } from 'tsdown';
import { bundledLicences } from './scripts/bundled-licences.js';

/** Every start loads these. As some 250 files of their own, they held the first screen back by a tenth. */
const BUNDLED = [
  '@modelcontextprotocol/server',
  '@opentelemetry/api',
  'commander',
  'env-paths',
  'fastest-levenshtein',
  'is-network-error',
  'is-safe-filename',
  'p-limit',
  'p-retry',
  'p-timeout',
  'yaml',
  'yocto-queue',
  'zod',
];
const isBundled = (id) => BUNDLED.some((name) => id === name || id.startsWith(`${name}/`));

/** Each of these files makes one chunk with all that it imports, because every chunk adds to the time of a start. */
const CHUNKS = [
  { name: 'basics', test: /src.(core.errors|config.home-folder|util.(files|text|package-root))\.ts$/, priority: 1 },
  { name: 'resources', test: /src.runtime.resources\.ts$/ },
];

const sources = readdirSync('src', { recursive: true });
const entriesEnding = (suffix) =>
  sources.filter((file) => file.endsWith(suffix)).map((file) => [basename(file, '.ts'), `src/${file}`]);

/** Each folder of ui/ with a Vite configuration is an app. They follow the rest, which empties dist/ first. */
async function buildApps() {
  const { build } = await import('vite');
  const configs = readdirSync('ui').map((folder) => `ui/${folder}/vite.config.js`);
  for (const configFile of configs.filter(existsSync)) await build({ configFile });
}

export default defineConfig([
  {
    // A `*.child.ts` file runs as a process of its own.
    // The instrument read-pdf imports `pdf-pages`.
    copy: [{ from: 'node_modules/pdfjs-dist/cmaps/*', to: 'dist/cmaps' }],
    entry: {
      index: 'src/index.ts',
      testing: 'src/testing/index.ts',
      cli: 'src/cli/main.ts',
      'pdf-pages': 'src/util/pdf-pages.ts',
      ...Object.fromEntries(entriesEnding('.child.ts')),
    },
    platform: 'node',
    target: 'node20',
    loader: { '.py': 'text' },
    fixedExtension: false,
    dts: process.env.SKIP_TYPES ? false : { entry: ['src/index.ts', 'src/testing/index.ts'] },
    // Our types still name the user's own zod.
    deps: { alwaysBundle: (id, importer) => isBundled(id) && !importer?.endsWith('.d.ts'), onlyBundle: false },
    alias: { '@modelcontextprotocol/server/_shims': resolve('src/mcp/sdk-shims.ts') },
    outputOptions: { codeSplitting: { groups: CHUNKS } },
    plugins: [bundledLicences()],
    checks: { pluginTimings: false },
    logLevel: 'warn',
    hooks: { 'build:done': buildApps },
  },
  // A `*.page.ts` file is injected into web pages, as one script.
  ...entriesEnding('.page.ts').map(([name, file]) => ({
    entry: { [name]: file },
    platform: 'browser',
    format: 'iife',
    outputOptions: { entryFileNames: '[name].js' },
    dts: false,
    logLevel: 'warn',
  })),
]);
