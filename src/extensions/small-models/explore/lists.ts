import { hasState } from '../../../core/screen.ts';
import type { Survey, SurveyNode } from '../../../core/survey.ts';
import { type Row, tablesOf } from './facts.ts';
import { GiveUp } from './give-up.ts';
import type { Goal } from './goal.ts';
import { ranked } from './likeness.ts';
import { acts, type Link, linksOf, pageAddress } from './links.ts';
import { titleOf } from './page.ts';
import { choose } from './questions.ts';
import type { Page } from './route.ts';
import { Search } from './search.ts';
import type { Toolkit } from './toolkit.ts';

const LIST_LIKENESS = 0.7;
const MAX_LIST_PAGES = 20;
const MAX_CHOICES = 6;
const LEAST_CONFIDENCE = 0.5;
const COUNT_IN_NAME = /^\(?(\d+)\)?\s+\D+$|^\D+\s\(?(\d+)\)?$/;

/** A way to narrow a list: a link that filters it, or a value that a column has. */
export interface Filter {
  name: string;
  href?: string;
  column?: string;
}

/** The list is there, so no sentence elsewhere is to be taken for its figure. */
export class NoFilter extends GiveUp {}

const largestTable = (survey: Survey): Row[] => tablesOf(survey).sort((a, b) => b.length - a.length)[0] ?? [];

/** The figure in a name such as "Closed (4)". */
export const countIn = (name: string): string | undefined => COUNT_IN_NAME.exec(name)?.slice(1).find(Boolean);

/** The first word of the question that a figure worked out for this goal would not take into account. */
export function unreadWord(
  { kind, where, inside, field }: Goal,
  { task, text }: Toolkit,
  more = '',
): string | undefined {
  const { vague, asking, site, summing } = task.lists;
  const known = task.stemsOf([kind, where, inside, field, more, ...vague, ...asking, ...site, ...summing].join(' '));
  // Who wants to know is no condition.
  const question = text.replace(/^[^.?!]*\b(asking|asks|to know) (?=how\b)/i, '');
  return question.match(/[\p{L}\p{N}]+/gu)?.find((word) => task.stemsOf(word).some((stem) => !known.includes(stem)));
}

async function filterFor(where: string, { survey }: Page, kit: Toolkit): Promise<Filter | undefined> {
  const { task, likeness } = kit;
  const path = (url: string) => url.replace(/[?#].*/, '');
  const narrows = (link: Link) =>
    link.id && !link.cell && path(link.href) === path(survey.location) && !acts(link, task);
  const cells = largestTable(survey)
    .flatMap((row) => row.cells.slice(1))
    .filter(({ text }) => !/\d/.test(text) || text === where);
  const filters: Filter[] = [
    ...linksOf(survey)
      .filter(narrows)
      .map(({ name, href }) => ({ name, href })),
    ...cells.map(({ text, column }) => ({ name: text, column })),
  ];
  const wordsOf = (name: string) => name.replace(/^\d+ | \(?\d+\)?$/, '');
  const isFirst = (one: Filter, at: number) =>
    filters.findIndex(({ name }) => wordsOf(name) === wordsOf(one.name)) === at;
  const distinct = filters.filter((one, at) => /\p{L}/u.test(one.name) && isFirst(one, at));
  const best = await ranked(distinct, ({ name }) => likeness.of(where, wordsOf(name)));
  if (best[0] && best[0].score >= 0.99) return best[0];
  // A name is meant to the letter, and only a state has other words for it.
  if (where !== where.toLowerCase() || /\d/.test(where)) return undefined;
  const question = { prompt: 'choose-control', page: survey.title, wanted: where, least: LEAST_CONFIDENCE } as const;
  const chosen = await choose(kit, question, best.slice(0, MAX_CHOICES), ({ name }) => wordsOf(name));
  return chosen === best[0] ? chosen : undefined;
}

/** Finds the list of the goal's kind of record, and the way to narrow it to the goal's. */
export async function findList(goal: Goal, kit: Toolkit): Promise<{ page: Page; filter: Filter | undefined }> {
  const search = new Search(goal, kit);
  const found = await search.best(async (page) => {
    const { isInside, route, kindLikeness, survey } = page;
    if (!isInside || route.isItem || route.query || kindLikeness < LIST_LIKENESS) return undefined;
    const isList = largestTable(survey)[0] || linksOf(survey).some(({ name }) => countIn(name));
    return isList ? { score: kindLikeness + 0.1 } : undefined;
  });
  if (!found) throw search.failure(`a list of "${goal.kind}"`);
  const { page } = found;
  const filter = goal.where ? await filterFor(goal.where, page, kit) : undefined;
  if (goal.where && !filter)
    throw new NoFilter(`Found ${titleOf(page.survey)}, but no filter or column there for "${goal.where}".`);
  return { page, filter };
}

/** Every row of a list that passes the filter, over all of its pages. */
export async function allRows(first: Survey, filter: Filter | undefined, kit: Toolkit): Promise<Row[]> {
  const rows: Row[] = [];
  const read = new Set<string>();
  for (let survey: Survey | undefined = first, number = 1; survey; number++) {
    rows.push(...largestTable(survey));
    read.add(pageAddress(survey.location));
    const isNext = ({ name, cell }: SurveyNode) =>
      !cell && (kit.task.isOfKind(name, 'onward') || name === String(number + 1));
    const next: Link | undefined = linksOf(survey).find((link) => isNext(link) && !read.has(link.href));
    const isScripted =
      !next && survey.nodes.some((node) => node.id && !node.href && isNext(node) && !hasState(node, 'disabled'));
    if (isScripted || survey.cut || number === MAX_LIST_PAGES)
      throw new GiveUp(`The list at ${titleOf(first)} could not be read to its end.`);
    survey = next && (await kit.driver.peek(next.href));
    if (next && !survey) throw new GiveUp(`A page of the list, ${next.href}, could not be read.`);
  }
  if (rows.length === 0) throw new GiveUp(`${titleOf(first)} has no table to work that out from.`);
  const passes = ({ column, text }: Row['cells'][number]) => column === filter?.column && text === filter.name;
  return rows.filter(({ cells }) => !filter?.column || cells.some(passes));
}
