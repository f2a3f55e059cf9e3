import { keywords } from '../words.ts';
import type { Database } from './database.ts';

const MAX_KEYWORDS = 32;
const CANDIDATES = 50;
const TITLE_WEIGHT = 2;
/** Ranking costs time for every entry that matches, and a word in more entries than this tells little. */
const COMMON = 2000;

function countUpToCommon(database: Database, phrase: string): number {
  const sql = `SELECT count(*) AS count FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ${COMMON})`;
  return database.all<{ count: number }>(sql, phrase)[0]?.count ?? 0;
}

/** The BM25 scores of the entries that best match a query's words, by id and best first. */
export function matchWords(database: Database, query: string, kind: string | undefined): Map<number, number> {
  // Keywords hold only letters and digits, so in quotes none can be read as FTS5 syntax.
  const counted = keywords(query)
    .slice(0, MAX_KEYWORDS)
    .map((word) => ({ phrase: `"${word}"`, count: countUpToCommon(database, `"${word}"`) }));
  const phrases = (isWanted: (count: number) => boolean) =>
    counted.filter(({ count }) => isWanted(count)).map(({ phrase }) => phrase);
  const rare = phrases((count) => count > 0 && count < COMMON).join(' OR ');
  const common = phrases((count) => count === COMMON);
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
  if (narrower && (!rare || rows.length === CANDIDATES)) rows = [...rank(narrower), ...rows];
  if (rows.length === 0 && common.length > 1) rows = rank(common.join(' OR '));
  const scores = new Map<number, number>();
  for (const { id, score } of rows) if (!scores.has(id)) scores.set(id, score);
  return scores;
}
