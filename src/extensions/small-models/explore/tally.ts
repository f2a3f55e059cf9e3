import { screenLines } from '../../../core/screen.ts';
import type { Survey } from '../../../core/survey.ts';
import { plural } from '../../../util/text.ts';
import type { Row } from './facts.ts';
import { GiveUp } from './give-up.ts';
import type { Goal } from './goal.ts';
import { ranked } from './likeness.ts';
import { allRows, countIn, findList, unreadWord } from './lists.ts';
import { titleOf } from './page.ts';
import { choose } from './questions.ts';
import type { Proof, Toolkit } from './toolkit.ts';

const PLAIN_COLUMN = 0.85;
const LEAST_CONFIDENCE = 0.6;
/** With at most two decimals, so that no reading of its point or commas is in doubt. */
const AMOUNT = /^[^\d\s.,(−-]{0,3} ?(-?(?:\d{1,3}(?:,\d{3})+(?=\.)|\d+)(?:\.\d\d?)?) ?[^\d\s.,)]{0,3}$/;

function requireRead(goal: Goal, kit: Toolkit, more?: string): void {
  const unread = unreadWord(goal, kit, more);
  if (unread) throw new GiveUp(`Could not tell what "${unread}" means for the figure, so none was worked out.`);
}

/** The count that a list states of itself, as in "12 invoices". */
function statedCount({ nodes }: Survey, nouns: string, { task }: Toolkit): { count: string; text: string } | undefined {
  const stems = task.stemsOf(nouns);
  const lines = screenLines(nodes.filter(({ cell, peripheral, role }) => !cell && (!peripheral || role === 'text')));
  const stated = lines.flatMap((line) => {
    const text = line.map(({ name }) => name).join(' ');
    const [, digits, noun = ''] = /(?:^|\s)(\d{1,3}(?:,\d{3})*|\d+) (\p{L}+)$/u.exec(text) ?? [];
    return digits && task.stemsOf(noun).some((stem) => stems.includes(stem))
      ? { count: digits.replaceAll(',', ''), text }
      : [];
  });
  return new Set(stated.map(({ count }) => count)).size === 1 ? stated[0] : undefined;
}

/** Counts the records of a list. */
export async function count(goal: Goal, kit: Toolkit): Promise<Proof> {
  requireRead(goal, kit);
  const { page, filter } = await findList(goal, kit);
  await kit.driver.beginStep();
  const named = filter?.href && countIn(filter.name);
  const survey = await kit.driver.goTo(named ? page.url : (filter?.href ?? page.url));
  const proof = (answer: string, text: string): Proof => ({ answer, seen: [{ url: survey.location, text }] });
  if (named) return proof(named, filter.name);
  const stated = filter?.column ? undefined : statedCount(survey, `${goal.kind} result row record entry`, kit);
  if (stated) return proof(stated.count, stated.text);
  const { length } = await allRows(survey, filter, kit);
  return proof(String(length), `${plural(length, 'row')}${filter ? `: ${filter.name}` : ''}`);
}

/** The rows of the goal's list, each with its figure in the column that `wanted` speaks of. */
async function figuresOf(goal: Goal, wanted: string, kit: Toolkit) {
  const { page, filter } = await findList(goal, kit);
  await kit.driver.beginStep();
  const survey = await kit.driver.goTo(filter?.href ?? page.url);
  const rows = await allRows(survey, filter, kit);
  const cellOf = ({ cells }: Row, name: string) => cells.find(({ column }) => column === name)?.text ?? '';
  const unitsOf = (name: string) => new Set(rows.map((row) => cellOf(row, name).replace(/[\d\s.,-]/g, '')));
  const columns = (rows[0]?.cells.slice(1) ?? []).filter(
    ({ column }) => rows.every((row) => AMOUNT.test(cellOf(row, column))) && unitsOf(column).size === 1,
  );
  const likely = await ranked(columns, async ({ column }) => 1 + (await kit.likeness.of(wanted, column)));
  const [best] = likely;
  const question = { prompt: 'choose-control', page: survey.title, wanted, least: LEAST_CONFIDENCE } as const;
  const isAgreed =
    best && (best.score - 1 >= PLAIN_COLUMN || (await choose(kit, question, likely, ({ column }) => column)) === best);
  if (!isAgreed) throw new GiveUp(`${titleOf(survey)} has no column of plain figures for "${wanted}".`);
  const figures = rows.map((row) => {
    const text = cellOf(row, best.column);
    return { name: row.cells[0]?.text ?? '', text, value: Number(AMOUNT.exec(text)?.[1]?.replaceAll(',', '')) };
  });
  return { figures, column: best.column, url: survey.location };
}

/** Adds up a column of a list. */
export async function sum(goal: Goal, kit: Toolkit): Promise<Proof> {
  requireRead(goal, kit);
  const { figures, column, url } = await figuresOf(goal, goal.field ?? '', kit);
  const cents = figures.reduce((total, { value }) => total + Math.round(value * 100), 0);
  const total = (cents / 100).toFixed(figures.some(({ text }) => text.includes('.')) ? 2 : 0);
  const answer = figures[0]?.text.replace(/-?\d[\d.,]*/, total) ?? total;
  return { answer, seen: [{ url, text: `${column}: the sum of ${plural(figures.length, 'row')}` }] };
}

/** Names the records of a list with the greatest or the least figure. */
export async function extreme(goal: Goal, kit: Toolkit): Promise<Proof> {
  const greatest = kit.task.findKind(kit.text, 'greatest');
  const { word = '', after = [] } = greatest ?? kit.task.findKind(kit.text, 'least') ?? {};
  const wanted = [word, ...after.slice(0, 1)].join(' ');
  const listed = { ...goal, name: undefined };
  requireRead(listed, kit, wanted);
  const { figures, column, url } = await figuresOf(listed, wanted, kit);
  const edge = Math[greatest ? 'max' : 'min'](...figures.map(({ value }) => value));
  const winners = figures.filter(({ value }) => value === edge).map(({ name, text }) => `${name} | ${column}: ${text}`);
  return { answer: winners.join('\n'), seen: winners.map((text) => ({ url, text })) };
}
