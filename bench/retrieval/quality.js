// npm run bench:retrieval [-- QUESTIONS.yaml]   How often a page that answers a question is among the first 5 results.
// The pages are Bun's documentation (MIT), from the npm package `bun-types`. Indexing them takes minutes, once.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { parse } from 'yaml';
import { buildEngine, CACHE, loadEngine } from './load-engine.js';

const PACKAGE = 'bun-types@1.2.23';
const RESULTS = 5;

const pages = join(CACHE, 'node_modules', 'bun-types', 'docs');
if (!existsSync(pages)) {
  const install = ['install', '--prefix', CACHE, '--ignore-scripts', '--no-save', '--omit=peer', PACKAGE];
  execFileSync('npm', install, { stdio: ['ignore', 2, 2] });
}
await buildEngine();
const { addKnowledge, findPlaces, openEmbeddings, listKnowledge, searchKnowledge, settingsSchema, withKnowledge } =
  await loadEngine();

const progress = (label, done, total) => done % 320 === 0 && console.error(`${label}: ${done} of ${total}`);
const places = findPlaces(process.env, CACHE, join(CACHE, 'home'));
const environment = { env: {}, places, reporter: { notice: console.error, progress } };
const settings = settingsSchema.parse({
  models: process.env.ERRAND_MODELS,
  threads: Number(process.env.ERRAND_THREADS) || undefined,
});
await addKnowledge(
  { settings, environment, openRedactor: async () => (text) => text },
  [pages],
  new AbortController().signal,
);
const embeddings = openEmbeddings(settings, environment);
if ((await embeddings.embed(['a'])).length === 0) process.exit(2);

const found = async (text, embeddings) =>
  (await searchKnowledge({ settings: { ...settings, embeddings }, environment }, text, { limit: RESULTS })).map(
    ({ file }) => file,
  );
const SEARCHES = {
  'full text': (text) => found(text, 'none'),
  vector: (text) =>
    withKnowledge(places.home, ['default'], async (sets) => {
      const byMeaningAlone = { query: async (...args) => ({ ...(await embeddings.query(...args)), text: '' }) };
      return (await sets.search(text, RESULTS, { embeddings: byMeaningAlone })).map(({ file }) => file);
    }),
  both: (text) => found(text, 'local'),
};

const groups = parse(readFileSync(process.argv[2] ?? new URL('questions.yaml', import.meta.url), 'utf8'));
const table = {};
for (const [name, search] of Object.entries(SEARCHES)) {
  const all = [];
  table[name] = {};
  for (const [group, questions] of Object.entries(groups)) {
    const hits = [];
    for (const [question, answers] of Object.entries(questions)) {
      const results = (await search(question)).map((file) => relative(pages, file).replace(/\.md$/, ''));
      hits.push(results.some((page) => answers.includes(page)));
      if (name === 'both' && !hits.at(-1)) console.log(`Missed: ${question}\n  ${results.join(', ')}`);
    }
    table[name][group] = `${hits.filter(Boolean).length} of ${hits.length}`;
    all.push(...hits);
  }
  table[name].all = `${((100 * all.filter(Boolean).length) / all.length).toFixed(1)}%`;
}
const files = listKnowledge({ environment });
console.log(`${PACKAGE}: ${files.length} pages, ${files.reduce((sum, { passages }) => sum + passages, 0)} passages`);
console.table(table);
