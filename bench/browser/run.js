// npm run bench:browser -- [--rounds N] [--starts N] [--peers MORE,PEERS] [--only start,actions,fill,shell,screens,coverage]
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { coverage } from './coverage.js';
import { clicks, coldStart, fills, firstLook, WAITS } from './measure.js';
import { CACHE, CORPUS, prepare } from './prepare.js';
import { actionRows, coverageRows, fillRows, pageRows, screenRows, startRows } from './report.js';
import { serve } from './serve.js';
import { shellRows } from './shell.js';
import { TOOLS } from './tools.js';

const { values } = parseArgs({
  options: {
    rounds: { type: 'string', default: '3' },
    starts: { type: 'string', default: '21' },
    peers: { type: 'string', default: 'chrome-devtools-mcp,agent-browser' },
    only: { type: 'string', default: 'start,actions,fill,shell,screens,coverage' },
  },
});
const wants = (part) => values.only.split(',').includes(part);
const pages = prepare(wants('screens') || wants('coverage'));
const origin = await serve(CORPUS);
const home = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const place = {
  cwd: home,
  env: {
    PATH: process.env.PATH,
    HOME: home,
    TMPDIR: home,
    LANG: 'C.UTF-8',
    ERRAND_BENCH_BROWSER: process.env.ERRAND_BROWSER,
  },
};
const names = ['errand', 'playwright-mcp', ...values.peers.split(',').filter((name) => name in TOOLS)];
const results = Object.fromEntries(names.map((name) => [name, { starts: [], fills: [], actions: {}, looks: {} }]));
const print = (rows) => console.log(rows.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
const inTurn = (round) => (round % 2 ? names.toReversed() : names);

async function measureActions(tool, result) {
  for (const [name, path] of Object.entries({ click: 'click', ...WAITS })) {
    const samples = await clicks(tool, `${origin}/_/${path}`, name === 'click' ? 10 : 3);
    result.actions[name] = [...(result.actions[name] ?? []), ...samples];
  }
  result.tools = await tool.tools();
}

/** The tools take turns on each page, so that a change in the machine's load falls on all of them alike. */
async function measureScreens(tools, round) {
  mkdirSync(join(CACHE, 'screens'), { recursive: true });
  for (const [index, page] of pages.entries()) {
    for (const name of inTurn(round + index)) {
      const look = await firstLook(tools[name], origin, page);
      if (!look.isWhole) console.error(`${name}'s screen of ${page.id} lacks "${page.expect}".`);
      results[name].looks[page.id] = [...(results[name].looks[page.id] ?? []), look];
      writeFileSync(join(CACHE, 'screens', `${name}.${page.id}.txt`), look.text);
      await tools[name].goto(`${origin}/_/viewport`); // A page that is left open may go on working.
    }
  }
}

async function measureRound(round) {
  console.error(`round ${round + 1}, load ${loadavg()[0].toFixed(1)}`);
  const tools = {};
  try {
    for (const name of names) tools[name] = (await coldStart(name, origin, place)).tool;
    await sleep(1500); // The browsers' own start-up work.
    for (const name of wants('actions') ? inTurn(round) : []) {
      if (tools[name].click) await measureActions(tools[name], results[name]);
    }
    for (const name of wants('fill') ? inTurn(round) : []) {
      if (tools[name].fill) results[name].fills.push(...(await fills(tools[name], `${origin}/_/fill`, 20)));
    }
    if (wants('screens')) await measureScreens(tools, round);
  } finally {
    await Promise.all(Object.values(tools).map((tool) => tool.stop()));
  }
}

try {
  for (let round = 0; wants('start') && round < Number(values.starts); round++) {
    for (const name of inTurn(round)) {
      const { ms, tool } = await coldStart(name, origin, place);
      results[name].starts.push(ms);
      await tool.stop();
      await sleep(300);
    }
  }
  for (let round = 0; ['actions', 'fill', 'screens'].some(wants) && round < Number(values.rounds); round++) {
    await measureRound(round);
  }
  const rows = [
    ['', 'Errand', 'peers', 'target', ''],
    Array(5).fill('-'),
    ...(wants('screens') ? screenRows(results) : []),
    ...(wants('actions') ? actionRows(results) : []),
    ...(wants('fill') ? fillRows(results) : []),
    ...(wants('start') ? startRows(results) : []),
  ];
  const shellPages = { 'one button': `${origin}/_/click`, 'a table of 100 rows': `${origin}/_/table` };
  print([...rows, ...(wants('shell') ? await shellRows(shellPages, place) : [])]);
  if (wants('coverage')) print(coverageRows(await coverage(origin, pages, home)));
  if (wants('screens')) console.log(`\nErrand by page: ${pageRows(results).join(', ')}`);
} finally {
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
