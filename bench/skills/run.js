// Asks for kept scripts in other words, and counts how often the right one is played with the right values.
// Usage: npm run bench:skills -- [--set first|…|sixth] [--model MODEL] [--only TEXT]
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { createErrand } from '../../dist/index.js';
import { SETS } from './cases.js';

const text = { type: 'string' };
const { values: flags } = parseArgs({ options: { set: { ...text, default: 'fourth' }, model: text, only: text } });
const heldOut = JSON.parse(readFileSync(new URL('held-out.json', import.meta.url), 'utf8'));
const { skills, asked, nearMisses } = { ...SETS, ...heldOut }[flags.set];

const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end('Office'));
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}/`;
const home = mkdtempSync(join(tmpdir(), 'errand-skills-'));
const errand = createErrand({ home, cwd: home, url, model: flags.model });

/** What was picked. The run is stopped as it starts, so that a near miss costs no work of the agent's. */
async function pick(task) {
  const replies = [];
  let matched;
  const run = errand.start(task, {
    onEvent(event) {
      if (event.type === 'started') run.stop();
      if (event.type === 'replied') replies.push(event.text);
      if (event.type === 'matched') matched = { skill: event.skill, values: event.values };
    },
  });
  await run.result;
  return { matched, replies };
}

async function score(cases) {
  const counts = { right: 0, none: 0, wrong: 0 };
  for (const [task, skill, values] of cases.filter(([one]) => new RegExp(flags.only ?? '').test(one))) {
    const { matched, replies } = await pick(task);
    const verdict = !matched ? 'none' : isDeepStrictEqual(matched, { skill, values }) ? 'right' : 'wrong';
    counts[verdict]++;
    console.error(`${verdict.padEnd(5)} ${task}  ->  ${replies.join(' | ')}`);
  }
  return counts;
}

try {
  for (const [name, [task, values]] of Object.entries(skills)) {
    const lines = Object.entries(values).map(([parameter, value]) => `${parameter} = ${JSON.stringify(value)}`);
    writeFileSync(join(home, `${name}.py`), [`# task: ${task}`, `# url: ${url}`, ...lines, 'done("")'].join('\n'));
    await errand.scripts.keep(`${name}.py`);
  }
  const [inOtherWords, missed] = [await score(asked), await score(nearMisses.map((task) => [task]))];
  console.log(JSON.stringify({ set: flags.set, inOtherWords, nearMisses: { none: missed.none, wrong: missed.wrong } }));
} finally {
  await errand.close();
  server.close();
  rmSync(home, { recursive: true, force: true });
}
