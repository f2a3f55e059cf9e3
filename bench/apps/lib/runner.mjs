// The command line: attempts each chosen task on fresh data, checks it, and records the result.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { players } from './players.mjs';
import { summary } from './summary.mjs';

const USAGE = `Usage: npm run bench:apps -- [options] [-- flags for errand]

  --app NAME            only this app; repeat it for more. A held-out app runs only when it is named
  --task GLOB           only these tasks, as in "*/sign-in*" or "add-*"; repeat it for more
  --long                the long tasks, in place of the usual ones
  --reference           replay each task's reference calls, with no model; all must be solved,
                        but for those with a blockedBy, which are skipped
  --noop                do nothing and claim success; none may be solved
  --out FILE.jsonl      append a line for each task, and skip the tasks that it already has
  --bin FILE            Errand's cli.js (default: dist/cli.js)
  --time-limit SECONDS  for each task (default: 600)
  --serve               only start the first chosen task's app, to look at it, until Ctrl-C`;

const OPTIONS = {
  app: { type: 'string', multiple: true },
  task: { type: 'string', multiple: true, default: ['*'] },
  long: { type: 'boolean' },
  reference: { type: 'boolean' },
  noop: { type: 'boolean' },
  out: { type: 'string' },
  bin: { type: 'string', default: 'dist/cli.js' },
  'time-limit': { type: 'string', default: '600' },
  serve: { type: 'boolean' },
  help: { type: 'boolean' },
};

function readOptions() {
  const { values, positionals } = parseArgs({ options: OPTIONS, allowPositionals: true });
  const timeLimit = Number(values['time-limit']);
  if (!Number.isInteger(timeLimit) || timeLimit < 1) throw new Error('--time-limit takes a whole number of seconds.');
  if (values.reference && values.noop) throw new Error('Give --reference or --noop, not both.');
  const mode = ['reference', 'noop'].find((name) => values[name]) ?? 'agent';
  return { ...values, mode, timeLimit, bin: resolve(values.bin), flags: positionals };
}

function chooseTasks(apps, { app, task: globs, long }) {
  const tasksOf = (name) => (long ? (apps[name].longTasks ?? []) : apps[name].tasks);
  const names = app ?? Object.keys(apps).filter((name) => !apps[name].heldOut);
  const unknown = names.find((name) => !apps[name]);
  if (unknown) throw new Error(`There is no app "${unknown}". There are: ${Object.keys(apps).join(', ')}.`);
  const patterns = globs.map((glob) =>
    glob
      .replace(/[^\w*?]/g, '\\$&')
      .replaceAll('?', '.')
      .replaceAll('*', '.*'),
  );
  const wanted = new RegExp(`(^|/)(${patterns.join('|')})$`);
  const chosen = names
    .flatMap((name) => tasksOf(name).map((task) => ({ id: `${name}/${task.id}`, name, app: apps[name], task })))
    .filter(({ id }) => wanted.test(id));
  if (chosen.length === 0) throw new Error(`No task fits ${globs.join(' or ')}.`);
  return chosen;
}

function earlierResults({ out, mode }) {
  if (!out || !existsSync(out)) return [];
  const results = readFileSync(out, 'utf8')
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  if (results.some((result) => result.mode !== mode)) throw new Error(`${out} holds results of another mode.`);
  return results;
}

const secondsSince = (time) => Math.round((performance.now() - time) / 100) / 10;

const startFor = ({ signedOut, prepare }, app) => app.start({ signedIn: !signedOut, prepare });

async function attempt({ id, name, app, task }, options) {
  const asked = performance.now();
  const { origin, read, stop } = await startFor(task, app);
  try {
    const before = await read();
    const startSeconds = secondsSince(asked);
    const started = performance.now();
    const start = (options.mode === 'reference' && app.home) || task.start;
    const result = await players[options.mode](task, origin + start, options);
    const seconds = secondsSince(started);
    const { run, status, cause, steps, usage, answer = '' } = result;
    const after = await read();
    const { solved, collateral } = task.check({ origin, answer, status, cause, before, after });
    return {
      ...{ id, app: name, level: task.level, kind: task.kind, mode: options.mode },
      ...{ solved, status, cause, falseDone: status === 'done' && !solved },
      changed: !isDeepStrictEqual(before, after),
      ...{ collateral: collateral.length > 0, alsoChanged: collateral.slice(0, 20) },
      ...{ steps, usage, seconds, startSeconds, run, answer },
    };
  } finally {
    await stop();
  }
}

function progressLine({ id, solved, status, cause, seconds, answer, alsoChanged }) {
  const notes = [`${cause ?? status}, ${seconds} s`];
  if (!solved) notes.push(answer.replace(/\s+/g, ' ').slice(0, 300));
  if (alsoChanged.length) notes.push(`also changed: ${alsoChanged.join('; ')}`);
  return `${solved ? 'solved  ' : 'unsolved'} ${id}  ${notes.join(' | ')}`;
}

async function serve({ app, task }) {
  await app.install();
  const { origin, stop } = await startFor(task, app);
  console.log(`${origin}${task.start}\n${task.task}`);
  process.removeAllListeners('SIGINT').once('SIGINT', stop);
}

async function measure(chosen, options) {
  if (options.mode !== 'noop' && !existsSync(options.bin)) throw new Error(`${options.bin} is missing: give --bin.`);
  const earlier = earlierResults(options);
  const results = [];
  for (const entry of chosen) {
    if (options.mode === 'reference' && entry.task.blockedBy) {
      console.error(`skipped  ${entry.id}  ${entry.task.blockedBy}`);
      continue;
    }
    let result = earlier.find(({ id }) => id === entry.id);
    if (!result) {
      await entry.app.install();
      result = await attempt(entry, options);
      if (options.out) appendFileSync(options.out, `${JSON.stringify(result)}\n`);
      console.error(progressLine(result));
    }
    results.push(result);
  }
  if (results.length) console.log(`\n${summary(results)}`);

  const proves = ({ solved, cause, collateral }) => solved === (options.mode === 'reference') && !cause && !collateral;
  if (options.mode !== 'agent' && !results.every(proves)) process.exitCode = 1;
}

/** `apps` maps a name to a module with install(), start(), tasks, and perhaps longTasks, home and heldOut. */
export async function main(apps) {
  // Leaving through exit() ends the servers too.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => process.exit(130));
  try {
    const options = readOptions();
    if (options.help) return console.log(USAGE);
    const chosen = chooseTasks(apps, options);
    await (options.serve ? serve(chosen[0]) : measure(chosen, options));
  } catch (error) {
    console.error(error.message);
    process.exitCode = 2;
  }
}
