import type { TableShape } from '../../../core/surface.ts';
import { closest, encloses, renderedText, shadowOf, squeeze, viewport } from './dom.ts';
import { areaOf, intersect } from './geometry.ts';
import { headingsOf, isTable, rowsOf } from './table-rows.ts';
import { kindOf, shownChildren } from './table-text.ts';

interface Candidate {
  holder: Element;
  text: string;
  weight: number;
}

const FURNITURE = 'nav, header, footer, aside, [role=navigation], [role=menu], [role=tablist]';

const MAX_LISTS = 10;

const fold = (text: string | null): string => squeeze(text).toLowerCase();

function allShown(): Element[] {
  const found: Element[] = [];
  const stack: Element[] = document.body ? [document.body] : [];
  for (let element = stack.pop(); element; element = stack.pop()) {
    found.push(element);
    for (const child of shownChildren(element).reverse()) stack.push(child);
  }
  return found;
}

function candidateOf(holder: Element): Candidate[] {
  const rows = rowsOf(holder);
  const text = fold(rows.map((row) => renderedText(row) || shadowOf(row)?.textContent).join(' '));
  if (!text) return [];
  const inView = areaOf(intersect(holder.getBoundingClientRect(), viewport())) > 0;
  const aside = closest(holder, (one) => one.matches(FURNITURE));
  // Rows count for more than words, so that a few paragraphs do not outweigh a list.
  const size = rows.length * Math.sqrt(text.length / rows.length);
  return [{ holder, text, weight: size * (isTable(holder) ? 5 : 1) * (inView ? 1 : 0.2) * (aside ? 0.1 : 1) }];
}

/** What mostly consists of one other table or list, or holds a table without being one, only lays the page out. */
const isLayout = (outer: Candidate, all: Candidate[]): boolean =>
  all.some(
    (inner) =>
      inner !== outer &&
      (inner.text.length > outer.text.length * 0.6 || (isTable(inner.holder) && !isTable(outer.holder))) &&
      encloses(outer.holder, inner.holder),
  );

function named(text: string, all: Candidate[], elements: Element[]): Candidate[] {
  const titled = ({ holder }: Candidate) =>
    fold(`${holder.ariaLabel ?? ''} ${holder.querySelector('caption')?.textContent ?? ''}`).includes(text);
  const after = (fits: (element: Element) => boolean): Candidate[] => {
    const place = elements.findIndex(fits);
    const following = new Set(place < 0 ? [] : elements.slice(place));
    return all.filter(({ holder }) => following.has(holder)).slice(0, 1);
  };
  const ways = [
    () => all.filter(titled),
    () => after((one) => /^h[1-6]$/.test(one.localName) && fold(one.textContent) === text),
    () => all.filter((one) => one.text.includes(text)),
    () => after((one) => one.childElementCount === 0 && fold(one.textContent).includes(text)),
  ];
  return ways.reduce<Candidate[]>((found, way) => (found.length > 0 ? found : way()), []);
}

/** Every table, and the weightiest lists that are neither a part of another nor of the site's frame. */
export function allTables(): Candidate[] {
  const all = allShown().flatMap(candidateOf);
  const chosen = all.filter(({ holder }) => isTable(holder));
  const most = chosen.length + MAX_LISTS;
  for (const one of all.toSorted((a, b) => b.weight - a.weight)) {
    if (chosen.length === most) break;
    const isPart = chosen.some(({ holder }) => encloses(holder, one.holder) || encloses(one.holder, holder));
    if (!isPart && !closest(one.holder, (outer) => outer.matches(FURNITURE)) && !isLayout(one, all)) chosen.push(one);
  }
  return chosen.map((one) => (isLayout(one, all) ? { ...one, weight: 0 } : one));
}

/** Headings are compared by their letters, as one may carry a count or the mark of sorting. */
const lettersOf = (headings: string[]): string => headings.join('|').replace(/[^\p{L}|]/gu, '');

const allLike = ({ holder, row, columns }: Omit<TableShape, 'index'>): Element[] =>
  allShown().filter(
    (one) =>
      kindOf(one) === holder &&
      (isTable(one)
        ? lettersOf(headingsOf(one)) === lettersOf(columns)
        : rowsOf(one, row).some((item) => kindOf(item) === row)),
  );

export function shapeOf(holder: Element): TableShape {
  const row = kindOf(rowsOf(holder).at(-1) ?? holder);
  const shape = { holder: kindOf(holder), row, columns: isTable(holder) ? headingsOf(holder) : [] };
  return { ...shape, index: allLike(shape).indexOf(holder) };
}

/** The same table on another of its pages, where it may have too few rows to be found by itself. */
export const findLike = (shape: TableShape): Element | undefined => allLike(shape)[shape.index];

/** The weightiest table or list that holds `anchor` or lies in it, that `text` names, or of all. */
export function findTable(anchor: Element | undefined, text: string | undefined): Candidate | undefined {
  const elements = allShown();
  const all = elements.flatMap(candidateOf);
  let fitting = all;
  if (anchor) fitting = all.filter(({ holder }) => encloses(holder, anchor) || encloses(anchor, holder));
  else if (text) fitting = named(fold(text), all, elements);
  return fitting.toSorted((a, b) => b.weight - a.weight).find((one) => !isLayout(one, all));
}
