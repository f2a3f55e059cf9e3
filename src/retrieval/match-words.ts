import type { Database } from './database.ts';
import { keywords } from './words.ts';

const MAX_KEYWORDS = 32;
const CANDIDATES = 50;
const TITLE_WEIGHT = 2;
/** Ranking costs time for every entry that matches, and a word in more entries than this tells little. */
const COMMON = 2000;
/** Embeddings are all but blind to numbers and codes, so words must find those. */
const CODE_WEIGHT = 3;
const UNKNOWN_WEIGHT = 0.5;

interface Word {
  phrase: string;
  /** The entries that have it, or the first `COMMON` of them. */
  ids: Set<number>;
}

function lookUp(database: Database, word: string): Word {
  // Keywords hold only letters and digits, so in quotes none can be read as FTS5 syntax.
  const phrase = `"${word}"`;
  const sql = `SELECT json_group_array(rowid) AS ids FROM (SELECT rowid FROM words WHERE words MATCH ? LIMIT ${COMMON})`;
  return { phrase, ids: new Set(JSON.parse(database.all<{ ids: string }>(sql, phrase)[0]?.ids ?? '[]')) };
}

/** The share of these words that an entry has, in which a rare one counts for more. */
function coverageOf(database: Database, words: Word[]): (id: number) => number {
  const total = database.all<{ total: number }>('SELECT count(*) AS total FROM entries')[0]?.total ?? 0;
  const weightOf = ({ phrase, ids }: Word) =>
    Math.log((total + 1) / (ids.size + 0.5)) * (ids.size === 0 ? UNKNOWN_WEIGHT : /\d/.test(phrase) ? CODE_WEIGHT : 1);
  const weigh = (some: Word[]) => some.reduce((sum, word) => sum + weightOf(word), 0);
  return (id) => (words.length > 0 ? weigh(words.filter(({ ids }) => ids.has(id))) / weigh(words) : 1);
}

/** Both are from 0 to 1. */
interface Match {
  /** BM25 has no scale, so it counts against the best match's. */
  rank: number;
  coverage: number;
}

/** The entries that best match a query's words, by id. */
export function matchWords(database: Database, query: string, kind: string | undefined): Map<number, Match> {
  const words = keywords(query)
    .slice(0, MAX_KEYWORDS)
    .map((word) => lookUp(database, word));
  const telling = words.filter(({ ids }) => ids.size < COMMON);
  const rare = telling.flatMap(({ phrase, ids }) => (ids.size > 0 ? [phrase] : [])).join(' OR ');
  const common = words.filter((word) => !telling.includes(word)).map(({ phrase }) => phrase);
  const rank = (expression: string) =>
    database.all<{ id: number; score: number }>(
      `SELECT words.rowid AS id, -bm25(words, ${TITLE_WEIGHT}, 1) AS score FROM words
       ${kind ? 'JOIN entries ON entries.id = words.rowid AND kind = ?' : ''}
       WHERE words MATCH ? ORDER BY score DESC, id LIMIT ${CANDIDATES}`,
      ...(kind ? [kind] : []),
      expression,
    );
  // Common words count only where the rare ones leave too many entries to choose from.
  const narrower = common.length > 0 ? [...(rare ? [`(${rare})`] : []), ...common].join(' AND ') : '';
  let rows = rare ? rank(rare) : [];
  if (narrower && (!rare || rows.length === CANDIDATES)) rows = [...rows, ...rank(narrower)];
  if (rows.length === 0 && common.length > 1) rows = rank(common.join(' OR '));
  if (rows.length === 0) return new Map();
  const best = Math.max(...rows.map(({ score }) => score));
  const coverage = coverageOf(database, rare ? telling : []);
  return new Map(rows.map(({ id, score }) => [id, { rank: score / best, coverage: coverage(id) }]));
}
