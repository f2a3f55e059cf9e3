// npm run bench:statistics [-- --save]   Sets our statistics against SciPy and statsmodels on fixed tables.
// PYTHON names an interpreter that has both; otherwise they are installed in .cache. --save keeps their values for the tests.
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { build } from 'tsdown';

const python = process.env.PYTHON ?? '.cache/statistics-venv/bin/python';
if (!process.env.PYTHON && !existsSync(python)) {
  execFileSync('python3', ['-m', 'venv', '.cache/statistics-venv']);
  execFileSync(python, ['-m', 'pip', 'install', '--quiet', 'scipy', 'statsmodels'], { stdio: 'inherit' });
}
const peer = execFileSync(python, ['bench/statistics/peer.py'], { encoding: 'utf8' });
if (process.argv.includes('--save')) writeFileSync('bench/statistics/peer-values.json', peer);

// Node 20 cannot import TypeScript.
await build({
  config: false,
  entry: 'bench/statistics/ours.js',
  outDir: '.cache/statistics',
  dts: false,
  logLevel: 'warn',
});
const { gapsFrom } = await import('../../.cache/statistics/ours.mjs');
for (const [name, gap] of gapsFrom(JSON.parse(peer), 'bench/statistics/tables.json')) {
  console.log(`${name}: largest gap ${gap.toExponential(1)}`);
  if (!(gap < 1e-9)) process.exitCode = 1;
}
