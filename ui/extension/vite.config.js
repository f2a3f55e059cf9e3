import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { zipSync } from 'fflate';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(here(path), 'utf8'));
const outDir = here('../../dist/extension');

/** Adds the manifest, with the package's version, and zips the folder. */
function pack() {
  const version = readJson('../../package.json').version.replace(/[-+].*/, '');
  writeFileSync(join(outDir, 'manifest.json'), JSON.stringify({ ...readJson('manifest.json'), version }, null, 2));
  const files = readdirSync(outDir, { recursive: true }).filter((file) => statSync(join(outDir, file)).isFile());
  const contents = files.map((file) => [file.replaceAll(sep, '/'), readFileSync(join(outDir, file))]);
  writeFileSync(`${outDir}.zip`, zipSync(Object.fromEntries(contents)));
}

export default {
  root: here('.'),
  logLevel: 'warn',
  plugins: [{ name: 'pack', writeBundle: pack }],
  build: {
    outDir,
    emptyOutDir: true,
    target: 'chrome125',
    modulePreload: false,
    // People are asked to trust it with their tabs, so they should be able to read it.
    minify: false,
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: { panel: here('panel.html'), worker: here('worker/main.ts') },
      output: { entryFileNames: '[name].js' },
    },
  },
};
