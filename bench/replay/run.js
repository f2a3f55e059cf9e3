// npm run bench:replay -- [--rounds N] [--only ID,ID]
// Times the replay of each browser case beside the same steps in Playwright, in turns, each in a browser that is running.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { createErrand } from '../../dist/index.js';
import { BROWSER, local } from '../browser/prepare.js';
import { median } from '../support/median.js';
import { playwrightSteps } from './playwright-steps.js';
import { modelFor } from './record.js';
import { serveCases } from './site.js';

const { values } = parseArgs({ options: { rounds: { type: 'string', default: '3' }, only: { type: 'string' } } });
const folder = local('../../test/cases/');
const cases = JSON.parse(readFileSync(`${folder}cases.json`, 'utf8')).filter(
  ({ id }) => values.only?.split(',').includes(id) ?? true,
);
const home = mkdtempSync(join(tmpdir(), 'errand-bench-'));
process.env.ERRAND_BENCH_BROWSER ??= process.env.ERRAND_BROWSER ?? 'chromium';
const site = await serveCases(folder);
const errand = createErrand({ home, cwd: home, env: {}, browser: BROWSER, allowPath: folder });
const browser = await chromium.launch({ executablePath: BROWSER });

async function exportedScript(one) {
  const { run } = await errand.run(one.task, { url: `${site.origin}/${one.page}`, model: modelFor(one) });
  const env = { ERRAND_HOME: home };
  const path = join(home, `${one.id}.py`);
  writeFileSync(path, execFileSync(process.execPath, [local('../../dist/cli.js'), 'runs', 'export', run], { env }));
  return path;
}

/** Each opens a context, loads the page, does the steps, has the page report the right outcome, and closes. */
const TOOLS = {
  async errand({ script }, reported) {
    const { status, answer } = await errand.replay(script).result;
    if (status !== 'done') throw new Error(answer);
    await reported;
  },
  async playwright(one, reported) {
    const context = await browser.newContext();
    const page = await context.newPage();
    await page.goto(`${site.origin}/${one.page}`);
    await playwrightSteps(page, one, folder);
    await reported;
    await context.close();
  },
};

async function time(tool, one) {
  const began = performance.now();
  const reported = site.reported(one.id, one.expect);
  await Promise.all([reported, TOOLS[tool](one, reported)]).catch((cause) => {
    throw new Error(`${tool} failed ${one.id}.`, { cause });
  });
  return performance.now() - began;
}

try {
  for (const one of cases) Object.assign(one, { script: await exportedScript(one), errand: [], playwright: [] });
  const tools = Object.keys(TOOLS);
  for (const tool of tools) await time(tool, cases[0]);
  for (let round = 0; round < Number(values.rounds); round++) {
    console.error(`round ${round + 1}, load ${loadavg()[0].toFixed(1)}`);
    for (const one of cases)
      for (const tool of round % 2 ? tools.toReversed() : tools) one[tool].push(await time(tool, one));
  }
  const rows = cases.map((one) => [one.id, median(one.errand), median(one.playwright)]);
  const [ours, theirs] = [1, 2].map((column) => rows.reduce((sum, row) => sum + row[column], 0));
  console.log('| case | Errand, ms | Playwright, ms | ratio |\n|-|-|-|-|');
  for (const [name, a, b] of [...rows, ['all', ours, theirs]]) {
    console.log(`| ${name} | ${a.toFixed(0)} | ${b.toFixed(0)} | ${(a / b).toFixed(2)} |`);
  }
  console.log(`\n${(ours / theirs).toFixed(2)}x (target: at most 1x) ${ours <= theirs ? 'pass' : 'miss'}`);
} finally {
  await Promise.all([errand.close(), browser.close()]);
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
