// npm run bench:batch [-- ROWS]   The memory of one batch, and of its browser, as its rows go by.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from '../support/median.js';
import { cpuMs, descendants, megabytes } from './processes.js';

const ROWS = Number(process.argv[2] ?? 2000);
const MOST_GROWTH = 1.1;
/** Results that were held would show: 1,800 more of them come to 36 MB. */
const [LINES, WIDTH] = [2, 10_000];
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

const samples = [];
let [asked, cpu] = [0, 0];
const server = createServer((request, response) => {
  const name = request.url.slice(1);
  if (!/^n\d+$/.test(name)) return response.writeHead(204).end();
  if (++asked % Math.ceil(ROWS / 400) === 0) {
    samples.push({ row: asked, batch: megabytes([batch.pid]), browser: megabytes(descendants(batch.pid)) });
    cpu = cpuMs(batch.pid);
  }
  const lines = Array.from({ length: LINES }, (_, line) => `<tr><td>${line}<td>${name.padEnd(WIDTH, ' word')}`);
  response.writeHead(200, { 'content-type': 'text/html' }).end(`<table><tr><th>Line<th>Text${lines.join('')}</table>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const folder = mkdtempSync(join(tmpdir(), 'errand-batch-'));
writeFileSync(join(folder, 'rows.csv'), ['name', ...Array.from({ length: ROWS }, (_, row) => `n${row}`)].join('\n'));
writeFileSync(join(folder, 'job.py'), 'collect_table()\n');
const url = `http://127.0.0.1:${server.address().port}/{{ name }}`;
const flags = [
  '--script',
  'job.py',
  '--no-heal',
  '--collect',
  '--url',
  url,
  '--out',
  'out.jsonl',
  '--viewport',
  '200x200',
];
// It creates no window for each context, which is most of what a row costs otherwise.
const browser = ['/usr/bin/chromium-headless-shell'].find(existsSync);
const env = { ERRAND_BROWSER: browser, ...process.env, ERRAND_HOME: join(folder, 'home') };
const batch = spawn(process.execPath, [CLI, 'batch', 'rows.csv', ...flags], { cwd: folder, env, stdio: 'inherit' });

try {
  await once(batch, 'close');
  const results = readFileSync(join(folder, 'out.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const isRight = ({ input, collected }) =>
    collected?.count === LINES && collected.rows[0].Text.startsWith(`${input.name} `);
  const right = results.filter(isRight).length;
  const table = {};
  for (let tenth = 1; tenth < 10; tenth++) {
    const within = samples.filter(({ row }) => Math.floor((row * 10) / ROWS) === tenth);
    const sizes = ['batch', 'browser'].map((name) => [name, Math.round(median(within.map((one) => one[name])))]);
    table[`${(tenth * ROWS) / 10} to ${((tenth + 1) * ROWS) / 10}`] = Object.fromEntries(sizes);
  }
  console.log(`Right: ${right} of ${ROWS}. Processor ms a row: ${Math.round(cpu / ROWS)}. Median MB by rows begun:`);
  console.table(table);
  const [early, late] = [Object.values(table).at(0), Object.values(table).at(-1)];
  const growths = [late.batch / early.batch, late.browser / early.browser];
  console.log(`Last to first: batch command ${growths[0].toFixed(2)}, browser ${growths[1].toFixed(2)}.`);
  process.exitCode = right === ROWS && Math.max(...growths) < MOST_GROWTH ? 0 : 1;
} finally {
  server.close().closeAllConnections();
  rmSync(folder, { recursive: true, force: true });
}
