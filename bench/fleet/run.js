// npm run bench:fleet [-- ROWS]   Rows on three workers, while two of them are killed in turn and the database crashes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { createErrand } from 'errand-agent';
import { startPostgres } from '../../test/support/postgres.js';
import { ORDER_TASK } from '../../test/support/shop.js';
import { median } from '../support/median.js';
import { commandOf, cpuMs, descendants, megabytes } from './processes.js';
import { serveShop } from './shop.js';

const ROWS = Number(process.argv[2] ?? 1000);
const CONTEXTS = 8;
const MOST_GROWTH = 1.15;
const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

const folder = mkdtempSync(join(tmpdir(), 'errand-fleet-'));
const [shop, postgres] = await Promise.all([serveShop(), startPostgres()]);
const children = [];
const linesOf = (name) =>
  (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8').match(/.+\n/g) : []) ?? [];

/** Each has a data folder of its own, as on another machine. */
function errand(...args) {
  const env = { ...process.env, ERRAND_HOME: join(folder, `home-${children.length}`) };
  const child = spawn(process.execPath, [CLI, ...args, '--queue', postgres.url], { cwd: folder, env });
  Object.assign(child, { log: '', closed: once(child, 'close') }).stderr.on('data', (text) => {
    child.log += text;
  });
  children.push(child);
  return child;
}

const startWorker = () => errand('worker', '--base-url', `${shop.origin}/v1`, '--concurrency', '2', '--lease', '10');

async function memoryPerContext() {
  const own = createErrand({ home: join(folder, 'contexts') });
  const others = descendants(process.pid);
  const memoryWith = async (more) => {
    for (let count = 0; count < more; count++) await own.open({ url: shop.origin });
    return megabytes([process.pid, ...descendants(process.pid).filter((pid) => !others.includes(pid))]);
  };
  const [one, many] = [await memoryWith(1), await memoryWith(CONTEXTS)];
  await own.close();
  return (many - one) / CONTEXTS;
}

/** The first worker is never killed, so that its memory has the whole run in which to grow. */
async function runBatch() {
  writeFileSync(join(folder, 'rows.csv'), ['name', ...Array.from({ length: ROWS }, (_, row) => `n${row}`)].join('\n'));
  const workers = [startWorker(), startWorker(), startWorker()];
  const [steady] = workers;
  const work = ['--task', ORDER_TASK, '--url', shop.origin, '--model', 'compatible:scripted', '--out', 'out.jsonl'];
  const batch = errand('batch', 'rows.csv', ...work);
  const began = performance.now();
  const samples = [];
  let [tenths, databaseMs] = [0, -cpuMs(postgres.pid())];
  while (batch.exitCode === null) {
    if (/^Row \d+ /m.test(batch.log)) throw new Error(`A row was not done:\n${batch.log}`);
    const rows = linesOf('out.jsonl').length;
    const memory = { worker: [steady.pid], browser: descendants(steady.pid), batch: [batch.pid] };
    const sizes = Object.fromEntries(Object.entries(memory).map(([name, pids]) => [name, megabytes(pids)]));
    const cpu = { worker: cpuMs(steady.pid), batch: cpuMs(batch.pid), database: databaseMs + cpuMs(postgres.pid()) };
    const connections = descendants(postgres.pid()).filter((pid) => commandOf(pid).includes('127.0.0.1(')).length;
    const own = steady.log.match(/ done after /g)?.length ?? 0;
    if (rows < ROWS) samples.push({ rows, own, sizes, cpu, connections, load: loadavg()[0] });
    if (rows >= ((tenths + 1) * ROWS) / 10 && tenths < 9) {
      if (++tenths === 5) {
        databaseMs += cpuMs(postgres.pid());
        await postgres.crash();
        await sleep(2000);
        await postgres.start();
      } else {
        const victim = 1 + (tenths % 2);
        workers[victim].kill('SIGKILL');
        workers[victim] = startWorker();
      }
      console.error(`${rows} rows: ${tenths === 5 ? 'the database crashed' : 'a worker was killed'}. MB:`, sizes);
    }
    await Promise.race([sleep(Math.min(3000, ROWS * 4)), batch.closed]);
  }
  if (batch.exitCode !== 0) console.error(batch.log);
  return { samples, minutes: (performance.now() - began) / 60_000, faults: tenths };
}

function report({ samples, minutes, faults }, perContext) {
  const results = linesOf('out.jsonl').map((line) => JSON.parse(line));
  const reported = linesOf('out.jsonl.ledger').filter((line) => JSON.parse(line).type === 'ended');
  const right = results.filter(
    ({ input, answer }) => answer === `No. ${input.name}.` && shop.orders.includes(input.name),
  );
  const unsure = results.filter(({ answer }) => answer === 'Perhaps sent');
  const journalOf = ({ run }) => linesOf(`home-3/runs/${run}/journal.jsonl`).join('');
  const resumed = results.filter((result) => journalOf(result).includes('"type":"resumed"'));
  const twice = shop.orders.length - new Set(shop.orders).size;
  const distinct = new Set(results.map(({ input }) => input.name)).size;
  console.log(`${ROWS} rows, 3 workers of 2 contexts, ${faults - 1} kills, 1 database crash`);
  console.log(`${availableParallelism()} cores, median load ${median(samples.map(({ load }) => load)).toFixed(1)}`);
  console.log(`Results: ${reported.length}, for ${distinct} rows. Right: ${right.length}. Resumed: ${resumed.length}.`);
  console.log(`Told that the form may have been sent: ${unsure.length}. Sent twice: ${twice}.`);
  console.log(`Rows a minute: ${Math.round(ROWS / minutes)}. Memory per context: ${Math.round(perContext)} MB.`);

  const [first, last] = [samples.find(({ rows }) => rows >= ROWS / 10), samples.at(-1)];
  const perRow = (name, count) => ((last.cpu[name] - first.cpu[name]) / (last[count] - first[count])).toFixed(1);
  const costs = `worker and browser ${perRow('worker', 'own')}, database ${perRow('database', 'rows')}`;
  console.log(`Processor ms a row: ${costs}, batch command ${perRow('batch', 'rows')}.`);
  console.log(`Journal a row: ${(median(results.map((result) => journalOf(result).length)) / 1000).toFixed(1)} kB.`);
  console.log(`Most database connections: ${Math.max(...samples.map(({ connections }) => connections))}.`);

  const table = {};
  for (let tenth = 1; tenth < 10; tenth++) {
    const within = samples.filter(({ rows }) => Math.floor((rows * 10) / ROWS) === tenth);
    const sizes = Object.keys(first.sizes).map((name) => [
      name,
      Math.round(median(within.map((one) => one.sizes[name]))),
    ]);
    if (within.length > 0) table[`${(tenth * ROWS) / 10} to ${((tenth + 1) * ROWS) / 10}`] = Object.fromEntries(sizes);
  }
  console.log(`Median MB by rows done; the worker that was never killed did ${last.own} of them:`);
  console.table(table);
  const [early, late] = [Object.values(table).at(0), Object.values(table).at(-1)];
  const growths = [(late.worker + late.browser) / (early.worker + early.browser), late.batch / early.batch];
  console.log(`Last to first: worker and browser ${growths[0].toFixed(2)}, batch command ${growths[1].toFixed(2)}.`);
  const isWhole = [reported.length, distinct, right.length + unsure.length].every((count) => count === ROWS);
  return isWhole && twice === 0 && Math.max(...growths) < MOST_GROWTH;
}

try {
  const perContext = await memoryPerContext();
  process.exitCode = report(await runBatch(), perContext) ? 0 : 1;
} finally {
  for (const child of children) child.kill('SIGTERM');
  await Promise.all(children.map(({ closed }) => closed));
  await postgres.close();
  shop.close();
  rmSync(folder, { recursive: true, force: true });
}
