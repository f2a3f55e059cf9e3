// MiniWoB++ as a suite:  errand eval bench/miniwob/suite.js [--var tasks=SET] [--var seed=N] [--repeats N]
// SET is first20 (the default), tuning, held-out, or task names with commas. The first repeat has the seed N (1).
import { readFileSync } from 'node:fs';
import { beginEpisode, rewardOf } from './episode.js';
import { fetchPages, servePages } from './pages.js';

const AGAINST_THE_CLOCK = ['button-delay', 'chase-circle', 'hover-shape', 'moving-items', 'simon-says'];

function tasksOf(set) {
  const all = fetchPages();
  const tuning = readFileSync(new URL('tuning-tasks.txt', import.meta.url), 'utf8').match(/\S+/g);
  const heldOut = all.filter((task) => !tuning.includes(task) && !AGAINST_THE_CLOCK.includes(task));
  const tasks = { first20: tuning.slice(0, 20), tuning, 'held-out': heldOut }[set] ?? set.split(',');
  const unknown = tasks.find((task) => !all.includes(task));
  if (unknown) throw new Error(`MiniWoB++ has no task "${unknown}".`);
  return tasks;
}

export default function suite({ vars: { tasks = 'first20', seed = '1' } }) {
  let site;
  return {
    name: 'MiniWoB++',
    vars: { tasks, seed },
    repeats: 2,
    settings: { maxSteps: 10, takeover: false },
    async setup({ vars }) {
      site = await servePages(Number(vars.port));
    },
    teardown: () => site?.close(),
    tasks: tasksOf(tasks).map((name) => ({
      name,
      url: `http://127.0.0.1:{{ port }}/miniwob/${name}.html`,
      prepare: ({ workspace, repeat }) => beginEpisode(workspace, Number(seed) + repeat - 1),
      over: async ({ workspace }) => (await rewardOf(workspace)) !== null,
      async check({ workspace }) {
        const reward = await rewardOf(workspace);
        return reward > 0 || (reward === null ? 'the episode did not end' : `the reward was ${reward}`);
      },
    })),
  };
}
