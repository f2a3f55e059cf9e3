// npm run bench:scale [-- SIZE…]   Times a search of synthetic passages, beside a plain JavaScript scan of their vectors.
// Each is measured in a process of its own, so that its memory is its own.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median } from '../support/median.js';
import { buildEngine, loadEngine } from './load-engine.js';
import { passages, queries, WIDTH } from './synthetic.js';

const RESULTS = 5;
const embeddingOf = (vector) => ({ model: 'synthetic', vector });

async function fill(path, size) {
  const store = new (await loadEngine()).Store(path);
  store.vectors.adopt(embeddingOf(new Float32Array(WIDTH)));
  store.database.write(() => {
    for (const { text, vector } of passages(size)) {
      store.vectors.put([{ id: store.add({ kind: 'passage', owner: '', text, data: {} }), ...embeddingOf(vector) }]);
    }
  });
  store.close();
}

/** The scan at its best: unit vectors, already in memory, in one array. */
function plainScan(size) {
  const all = new Float32Array(size * WIDTH);
  let filled = 0;
  for (const { vector } of passages(size)) all.set(vector, WIDTH * filled++);
  return ({ vector }) => {
    const best = [];
    for (let row = 0; row < size; row++) {
      let score = 0;
      for (let i = 0, at = row * WIDTH; i < WIDTH; i++) score += vector[i] * all[at + i];
      if (best.length === RESULTS && score <= best[RESULTS - 1].score) continue;
      best.push({ id: row + 1, score });
      best.sort((a, b) => b.score - a.score).splice(RESULTS);
    }
    return best;
  };
}

async function errand(path, withWords) {
  const store = new (await loadEngine()).Store(path);
  return ({ text, vector }) => store.search({ text: withWords ? text : '', embedding: embeddingOf(vector) }, RESULTS);
}

const SEARCHES = {
  'plain scan': (_, size) => plainScan(size),
  'Errand, vector': (path) => errand(path, false),
  'Errand, both': (path) => errand(path, true),
};

async function measure(name, path, size) {
  const search = await SEARCHES[name](path, size);
  const timed = queries(size).map((query) => {
    const began = performance.now();
    return { ids: search(query).map(({ id }) => id), ms: performance.now() - began };
  });
  return { timed, megabytes: process.resourceUsage().maxRSS / 1024 };
}

function compare(path, size) {
  const results = Object.keys(SEARCHES).map((name) => {
    const args = [fileURLToPath(import.meta.url), '--measure', name, path, `${size}`];
    const { timed, megabytes } = JSON.parse(execFileSync(process.execPath, args));
    return { name, timed, megabytes, ms: median(timed.map(({ ms }) => ms)) };
  });
  const [scan, vector] = results;
  const same = vector.timed.flatMap(({ ids }, query) => ids.filter((id) => scan.timed[query].ids.includes(id)));
  const rows = results.map(({ name, timed, megabytes, ms }) => [
    name,
    {
      'median ms': Number(ms.toFixed(1)),
      'of the scan': Number((ms / scan.ms).toFixed(2)),
      'first search, ms': Math.round(timed[0].ms),
      'peak MB': Math.round(megabytes),
    },
  ]);
  console.log(`\n${size.toLocaleString('en')} passages, ${Math.round(statSync(path).size / 1e6)} MB on disk`);
  console.table(Object.fromEntries(rows));
  console.log(`The vector search found ${same.length} of the scan's ${scan.timed.length * RESULTS} results.`);
}

const args = process.argv.slice(2);
if (args[0] === '--measure') console.log(JSON.stringify(await measure(args[1], args[2], Number(args[3]))));
else if (args[0] === '--fill') await fill(args[1], Number(args[2]));
else {
  await buildEngine();
  const folder = mkdtempSync(join(tmpdir(), 'errand-bench-'));
  try {
    for (const size of args.length > 0 ? args.map(Number) : [10_000, 100_000]) {
      const path = join(folder, `${size}.db`);
      execFileSync(process.execPath, [fileURLToPath(import.meta.url), '--fill', path, `${size}`]);
      compare(path, size);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
