// Renders seeded random templates with Errand and with Python's Jinja2, and fails if any byte differs.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'tsdown';
import { randomCase } from './random-case.js';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const cache = here('../../.cache/jinja');
const python = join(cache, 'venv', process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
const { values } = parseArgs({
  options: {
    cases: { type: 'string', default: '2000' },
    seed: { type: 'string', default: '1' },
    record: { type: 'string' },
  },
});

if (!existsSync(python)) execFileSync('python3', ['-m', 'venv', join(cache, 'venv')], { stdio: 'inherit' });
execFileSync(python, ['-m', 'pip', 'install', '--quiet', 'jinja2==3.1.6'], { stdio: 'inherit' });
await build({ config: false, entry: here('engine.ts'), outDir: join(cache, 'engine'), dts: false, logLevel: 'warn' });
const { Prompts, readVariables, renderFile } = await import(pathToFileURL(join(cache, 'engine/engine.mjs')));

const firstSeed = Number(values.seed);
const cases = Array.from({ length: Number(values.cases) }, (_, index) => randomCase(firstSeed + index));
const input = JSON.stringify({ cases, variables: readFileSync(here('variables.json'), 'utf8') });
const { version, texts } = JSON.parse(execFileSync(python, [here('reference.py')], { input, maxBuffer: 2 ** 30 }));

const folder = join(cache, 'case');
const variables = readVariables(here('variables.json'));
const tally = { same: 0, bothRefuse: 0, tooLarge: 0, different: 0 };
mkdirSync(folder, { recursive: true });
for (const [index, files] of cases.entries()) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  let ours = null;
  let fault;
  try {
    ours = renderFile(new Prompts([]), join(folder, 'main.md'), variables);
  } catch (error) {
    if (error.name !== 'ErrandError') throw error;
    fault = error.message;
  }
  if (ours === texts[index]) tally[ours === null ? 'bothRefuse' : 'same']++;
  else if (fault?.includes('under 2**53')) tally.tooLarge++;
  else if (++tally.different <= 8) {
    console.log({ seed: firstSeed + index, jinja2: texts[index], errand: ours, fault });
  }
}
if (values.record) writeFileSync(values.record, `${JSON.stringify(texts, null, 2)}\n`);
console.log(
  `${cases.length} templates against Jinja2 ${version}: ${tally.same} the same byte for byte, ` +
    `${tally.bothRefuse} refused by both, ${tally.tooLarge} refused by Errand for a whole number over 2**53, ${tally.different} different.`,
);
process.exitCode = tally.different > 0 ? 1 : 0;
