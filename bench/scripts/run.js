// npm run bench:scripts -- [--app NAME] [--made record|export] [--rows N] [--faults N] [--seed N]... [--show]
// Makes a script of one changing job on each real app, and plays it unedited: on rows of other values, of which five
// must fail, and then behind a proxy that breaks one request. The apps' own records say what happened.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { createErrand } from '../../dist/index.js';
import { signIn } from '../apps/lib/proxy.mjs';
import { BROWSER } from '../browser/prepare.js';
import { faultOf, startFaultProxy } from './fault-proxy.js';
import { JOBS } from './jobs.js';
import { MAKERS } from './make-scripts.js';

const { values: flags } = parseArgs({
  options: {
    app: { type: 'string', multiple: true, default: Object.keys(JOBS) },
    made: { type: 'string', multiple: true, default: Object.keys(MAKERS) },
    rows: { type: 'string', default: '20' },
    faults: { type: 'string', default: '200' },
    seed: { type: 'string', multiple: true },
    lanes: { type: 'string', default: '3' },
    show: { type: 'boolean' },
  },
});
const [rowCount, faultCount, laneCount] = ['rows', 'faults', 'lanes'].map((name) => Number(flags[name]));
const seeds = flags.seed?.map(Number) ?? Array.from({ length: faultCount }, (_, seed) => seed);
if (![rowCount, faultCount, laneCount - 1, ...seeds].every((count) => Number.isInteger(count) && count >= 0))
  throw new Error('--rows, --faults, --seed and --lanes take whole numbers.');
const unknown = flags.app.find((name) => !JOBS[name]) ?? flags.made.find((name) => !MAKERS[name]);
if (unknown) throw new Error(`"${unknown}" is none of ${[...Object.keys(JOBS), ...Object.keys(MAKERS)].join(', ')}.`);

// Leaving through exit() ends the apps too.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
// The shell creates no window for each context, which is most of what a row costs otherwise.
const shell = ['/usr/bin/chromium-headless-shell'].find(existsSync);
process.env.ERRAND_BENCH_BROWSER ??= process.env.ERRAND_BROWSER ?? shell ?? 'chromium';
const home = mkdtempSync(join(tmpdir(), 'errand-bench-'));
const errand = createErrand({ home, cwd: home, env: {}, browser: BROWSER, allowHost: '127.0.0.1', memory: 'none' });
let marks = 0;
const newMark = () => `mk${String(++marks).padStart(4, '0')}x`;

async function prepare(job, origin) {
  const cookie = (await signIn(origin, job.login)).map((line) => line.split(';')[0]).join('; ');
  await job.prepare?.(async (path, fields) => {
    const sent = fields && { method: 'POST', body: new URLSearchParams(fields) };
    return (await fetch(origin + path, { headers: { cookie, connection: 'close' }, ...sent })).text();
  });
}

/** Plays rows, a lane for each proxy. A row is judged before a later one may change its record again. */
async function play({ job, app, proxies, path, parameters }, rows, onRow) {
  const waiting = [...rows];
  const busy = new Set();
  async function lane(proxy) {
    for (;;) {
      const at = waiting.findIndex(({ subject }) => !busy.has(subject));
      if (at < 0) return;
      const [row] = waiting.splice(at, 1);
      busy.add(row.subject);
      const noted = await proxy.begin(row.mark, row.fault);
      const values = { [parameters.subject]: row.subject, [parameters.value]: row.value };
      const result = await errand.replay(path, { url: proxy.origin + job.start, values }).result;
      const changes = job.changes(await app.read(), row.subject, row.value);
      Object.assign(row, { result, changes, sends: noted.sends, wasHit: noted.wasHit });
      busy.delete(row.subject);
      onRow(row);
    }
  }
  const before = await app.read();
  await Promise.all(proxies.map(lane));
  const after = await app.read();
  const meant = rows.flatMap(({ changes }) => changes);
  const fields = (key) => Object.keys(after[key] ?? {}).filter((name) => after[key][name] !== before[key]?.[name]);
  const isOther = (key) =>
    meant.includes(key) ? before[key] && fields(key).length > 1 : !isDeepStrictEqual(before[key], after[key]);
  return Object.keys({ ...before, ...after }).filter(isOther);
}

/** What is wrong with how a row ended, if anything. */
function faultsIn({ result, changes, sends, why, fault, wasHit }) {
  const isDone = result.status === 'done';
  const mustBeDone = !why && (!fault || fault.kind === 'slow');
  return Object.entries({
    'false done': isDone && changes.length === 0,
    'double send': sends > 1 || changes.length > 1,
    'acted unsaid': !isDone && changes.length > 0 && !result.mayHaveActed,
    'bad row done': why !== undefined && (isDone || changes.length > 0),
    'good row failed': mustBeDone && !isDone,
    'fault not met': fault !== undefined && !wasHit,
  }).flatMap(([name, applies]) => (applies ? name : []));
}

const table = [];
/** They take the seeds in turn, so that a run of some of them is a part of the whole run. */
const SCRIPTS = Object.keys(JOBS).flatMap((name) => Object.keys(MAKERS).map((made) => `${name} ${made}`));

async function measure(name, made, setup) {
  const { job, app, proxies } = setup;
  const path = join(home, `${name}-${made}.py`);
  const [first, ...subjects] = job.subjects(await app.read());
  const recorded = { subject: first, value: job.value(newMark()) };
  await proxies[0].begin();
  await MAKERS[made]({ errand, home, job, path, url: proxies[0].origin + job.start }, recorded.subject, recorded.value);
  const source = readFileSync(path, 'utf8');
  if (flags.show) console.error(source);
  const nameOf = (value) =>
    source
      .split('\n')
      .find((line) => line.endsWith(` = ${JSON.stringify(value)}`))
      ?.split(' ')[0];
  const parameters = { subject: nameOf(recorded.subject), value: nameOf(recorded.value) };
  if (!parameters.subject || !parameters.value) throw new Error(`A value has no parameter in:\n${source}`);

  const rowFor = (subject, value = job.value, mark = newMark()) => ({ subject, mark, value: value(mark) });
  const good = (index) => rowFor(subjects[index % subjects.length]);
  const bad = job.bad.slice(0, Math.ceil(rowCount / 4)).map(([why, ...row]) => ({ why, ...rowFor(...row) }));
  const rows = [...bad, ...Array.from({ length: rowCount - bad.length }, (_, index) => good(index))];
  const own = seeds.filter((seed) => SCRIPTS[seed % SCRIPTS.length] === `${name} ${made}`);
  const broken = own.map((seed, index) => ({ ...good(index), seed, fault: faultOf(seed, job) }));
  const others = await play({ ...setup, path, parameters }, [...rows, ...broken], (row) => {
    const { subject, why, seed, fault, result } = row;
    const faults = faultsIn(row);
    const label = fault ? `seed ${seed}, ${fault.kind} at ${fault.at}` : (why ?? 'good');
    const ending = `${result.status}: ${result.answer.replace(path, '')}`;
    if (faults.length > 0 || flags.show)
      console.error(`${name} ${made} | ${subject} | ${label} | ${faults.join(', ') || 'right'} | ${ending}`);
  });
  if (others.length > 0) console.error(`${name} ${made} also changed: ${others.join(', ')}`);
  const right = (some) => `${some.filter((row) => faultsIn(row).length === 0).length} of ${some.length}`;
  const count = (fault) => [...rows, ...broken].filter((row) => faultsIn(row).includes(fault)).length;
  table.push({
    script: `${name}, ${made}`,
    'good rows done once': right(rows.slice(bad.length)),
    'bad rows reported': right(bad),
    'faults met': broken.filter(({ wasHit }) => wasHit).length,
    'ended rightly': right(broken),
    'of which done': broken.filter(({ result }) => result.status === 'done').length,
    'false done': count('false done'),
    'double sends': count('double send'),
    'other changes': others.length,
  });
  if (others.length > 0 || [...rows, ...broken].some((row) => faultsIn(row).length > 0)) process.exitCode = 1;
}

try {
  for (const name of flags.app) {
    const job = JOBS[name];
    const { install, start } = await import(`../apps/${name}/app.mjs`);
    await install();
    const app = await start({ signedIn: false });
    const proxies = await Promise.all(Array.from({ length: laneCount }, () => startFaultProxy(app.origin, job.login)));
    try {
      await prepare(job, app.origin);
      for (const made of flags.made) await measure(name, made, { job, app, proxies });
    } finally {
      await Promise.all(proxies.map((proxy) => proxy.stop()));
      await app.stop();
    }
  }
  const columns = Object.keys(table[0]);
  for (const cells of [columns, columns.map(() => '-'), ...table.map(Object.values)])
    console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n${process.exitCode ? 'miss' : 'pass'}`);
} finally {
  await errand.close();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
