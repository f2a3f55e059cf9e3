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
    // Saves Jinja2's texts to a file, for the test that needs no Python.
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
const tally = {};

function verdictOn(ours, theirs) {
  if (ours === theirs) return 'the same byte for byte';
  if (ours.error && theirs.error) return 'refused by both';
  if (ours.error?.includes('under 2**53')) return 'refused by Errand for a whole number over 2**53';
  // Inside a loop or filter block, Jinja2 hides an outer variable that the enclosing scope sets further on.
  return theirs.error === "'shared' is undefined" ? 'refused by Jinja2 for a variable set later' : 'different';
}

function render(files) {
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  try {
    return renderFile(new Prompts([]), join(folder, 'main.md'), variables);
  } catch (error) {
    if (error.name !== 'ErrandError') throw error;
    return { error: error.message };
  }
}

mkdirSync(folder, { recursive: true });
const agreed = {};
for (const [index, files] of cases.entries()) {
  const [seed, errand, jinja2] = [firstSeed + index, render(files), texts[index]];
  const verdict = verdictOn(errand, jinja2);
  tally[verdict] = (tally[verdict] ?? 0) + 1;
  if (verdict === 'different' && tally.different <= 5) console.log({ seed, files, jinja2, errand });
  if (errand === jinja2) agreed[seed] = jinja2;
}
if (values.record) writeFileSync(values.record, `${JSON.stringify(agreed, null, 2)}\n`);
console.log(`${cases.length} templates, against Jinja2 ${version}:`);
console.table({ ...tally, different: tally.different ?? 0 });
process.exitCode = tally.different ? 1 : 0;
