// Records a run of 500 steps and one of 25, then times the studio's frames while each is scrolled and stepped through.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createErrand, scriptedModel } from 'errand-agent';
import { chromium } from 'playwright-core';
import { median } from '../support/median.js';
import { serveFolder } from '../support/serve-folder.js';

const LENGTHS = [25, 500];
const ROUNDS = 3;
const FRAMES = 120;
const home = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const site = await serveFolder(home, { routes: { '/': () => '<label>Note <input></label>' } });

async function record(errand, steps) {
  const replies = Array.from({ length: steps - 1 }, (_, index) => {
    const call = `type(control("textbox", "Note"), "Line ${index}")`;
    return `<thought>The next line is number ${index}, and it goes in the note.</thought><action>${call}</action>`;
  });
  const model = scriptedModel([...replies, '<action>done("Written")</action>']);
  const result = await errand.run('Write the lines.', { model, url: site.origin, maxSteps: steps, memory: 'none' });
  if (result.steps !== steps) throw new Error(`The run ended after ${result.steps} steps: ${result.answer}`);
  return result.run;
}

/** In the page: moves once a frame, turning at either end, and gives the time between frames. */
async function frameTimes([how, frames]) {
  const list = document.querySelector('.steps');
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  let [last, way] = [await frame(), -1];
  while (times.length < frames) {
    const selected = list.querySelector('[aria-selected=true]');
    const [atStart, atEnd] =
      how === 'scroll'
        ? [list.scrollTop <= 0, list.scrollTop + list.clientHeight >= list.scrollHeight - 1]
        : [!selected.previousSibling, !selected.nextSibling];
    way = atStart ? 1 : atEnd ? -1 : way;
    if (how === 'scroll') list.scrollTop += 120 * way;
    else list.dispatchEvent(new KeyboardEvent('keydown', { key: way > 0 ? 'ArrowDown' : 'ArrowUp' }));
    const now = await frame();
    times.push(now - last);
    last = now;
  }
  return times;
}

const errand = createErrand({ home });
const runs = [];
for (const steps of LENGTHS) runs.push({ steps, run: await record(errand, steps), open: [], scroll: [], step: [] });
await errand.close();
site.close();

const cli = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const server = spawn(process.execPath, [cli, 'serve', '--port', '0'], { env: { ...process.env, ERRAND_HOME: home } });
const address = String(await once(server.stdout, 'data')).trim();
const browser = await chromium.launch({ executablePath: process.env.ERRAND_BROWSER ?? '/usr/bin/chromium' });
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const one of runs) {
      const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
      await page.goto(`${address}#/history?run=${one.run}`);
      const opened = await page.waitForFunction(
        (id) => document.getElementById(id) && performance.now(),
        `step-${one.steps}`,
      );
      one.open.push(await opened.jsonValue());
      for (const how of ['scroll', 'step']) one[how].push(...(await page.evaluate(frameTimes, [how, FRAMES])));
      await page.close();
    }
  }
} finally {
  await browser.close();
  server.kill();
  rmSync(home, { recursive: true, force: true });
}

const slow = (times) => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)];
const MEASURES = {
  'open, median': ({ open }) => median(open),
  'frame while scrolling, median': ({ scroll }) => median(scroll),
  'frame while scrolling, 95th percentile': ({ scroll }) => slow(scroll),
  'frame while stepping, median': ({ step }) => median(step),
  'frame while stepping, 95th percentile': ({ step }) => slow(step),
};
for (const [name, measure] of Object.entries(MEASURES)) {
  const [short, long] = runs.map(measure);
  console.log(
    `${name}: ${long.toFixed(1)} ms at 500 steps, ${short.toFixed(1)} ms at 25 (${(long / short).toFixed(2)}x)`,
  );
}
