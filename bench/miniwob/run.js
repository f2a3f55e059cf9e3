// npm run bench:miniwob -- [--tasks first20|tuning|held-out|NAME,…] [--seeds 1,2] [--model M] [--prompts DIR] [--out FILE]
// With --out, finished episodes are kept in that file, and running again goes on from there.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createErrand } from 'errand-agent';
import { beginEpisode } from './episode.js';
import { fetchPages, servePages } from './pages.js';
import { report } from './report.js';

const AGAINST_THE_CLOCK = ['button-delay', 'chase-circle', 'hover-shape', 'moving-items', 'simon-says'];
const MALFORMED =
  /^errors\/(no-action|empty-action|call-syntax|reply-cut|unknown-action|bad-arguments|(missing|ambiguous)-control)$/;

const text = (usual) => ({ type: 'string', default: usual });
const { values: flags } = parseArgs({
  options: {
    tasks: text('first20'),
    seeds: text('1,2'),
    model: text('local'),
    steps: text('10'),
    prompts: text(),
    out: text(),
  },
});
const lines = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean);
const all = fetchPages();
const tuning = lines(new URL('tuning-tasks.txt', import.meta.url));
const heldOut = all.filter((task) => !tuning.includes(task) && !AGAINST_THE_CLOCK.includes(task));
const tasks = { first20: tuning.slice(0, 20), tuning, 'held-out': heldOut }[flags.tasks] ?? flags.tasks.split(',');
const unknown = tasks.find((task) => !all.includes(task));
if (unknown) throw new Error(`MiniWoB++ has no task "${unknown}".`);

const listeners = new Map();
const pages = await servePages((episode, reward) => listeners.get(episode)?.(reward));
const errand = createErrand({
  model: flags.model,
  prompts: flags.prompts,
  maxSteps: Number(flags.steps),
  takeover: false,
  reporter: { notice: console.error, progress() {} },
});

async function play(task, seed) {
  const episode = `${task}-${seed}`;
  const row = { task, seed, reward: undefined, malformed: 0, replies: [] };
  const over = new AbortController();
  listeners.set(episode, (reward) => {
    row.reward ??= reward;
    over.abort();
  });
  const workspace = await errand.open({ url: pages.urlOf(task) });
  try {
    const result = await workspace.run(await beginEpisode(workspace, episode, seed), {
      signal: over.signal,
      onEvent({ type, usage, ms, code = '' }) {
        if (type === 'replied')
          row.replies.push({ evaluated: usage.inputTokens - usage.cachedTokens, generated: usage.outputTokens, ms });
        if (MALFORMED.test(code)) row.malformed++;
      },
    });
    return { ...row, run: result.run, error: result.error && result.answer };
  } finally {
    await workspace.close();
  }
}

const kept = flags.out && existsSync(flags.out) ? lines(flags.out).map((line) => JSON.parse(line)) : [];
const rows = [];
try {
  for (const seed of flags.seeds.split(',')) {
    for (const task of tasks) {
      const earlier = kept.find((row) => row.task === task && row.seed === seed);
      const row = earlier ?? (await play(task, seed));
      if (flags.out && !earlier) appendFileSync(flags.out, `${JSON.stringify(row)}\n`);
      rows.push(row);
      console.error(
        `${row.reward > 0 ? 'solved' : 'failed'} ${task} seed ${seed}, ${row.replies.length} steps, ${row.error ?? row.run}`,
      );
    }
  }
} finally {
  await errand.close();
  pages.close();
}
console.log(report(rows));
