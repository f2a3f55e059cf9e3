import type { ScreenNode } from '../../../core/screen.ts';
import { groupBy } from '../../../util/group-by.ts';
import { encloses, squeeze } from './dom.ts';
import { centreOf, heightOf, holds, onOneLine, union, widthOf } from './geometry.ts';
import { isNamedCell } from './hints.ts';
import type { Item } from './item.ts';
import { CHECKABLE_ROLE, FIELD_ROLE } from './roles.ts';

const SCROLL_BAR = 24;
const MIN_FOLDED_RUN = 40;
const MAX_CELL_CONTROLS = 48;
const MAX_PLACES = 200;

/** Two pieces that touch form one word. */
const touches = (a: Item, b: Item): boolean =>
  a.flow === b.flow && (!onOneLine(a.box, b.box) ? Boolean(a.text && b.text) : b.box.left - a.box.right < 2);

/** A link and the text beside it, with no space between them. */
const abuts = (a: Item, b: Item): boolean =>
  a.flow === b.flow &&
  (a.text
    ? b.node.role === 'link' && /\S$/.test(a.node.name)
    : a.node.role === 'link' && /^\S/.test(b.text?.data ?? '')) &&
  (!onOneLine(a.box, b.box) || b.box.left - a.box.right < 2);

export const joinText = (items: Item[]): string =>
  items
    .map((item, index) => {
      const before = items[index - 1];
      return (before && !touches(before, item) ? ' ' : '') + item.node.name;
    })
    .join('');

function joinOf(before: Item, item: Item): ScreenNode['join'] {
  if (before.isArea || item.isArea || before.kind === 'frame' || item.kind === 'frame') return undefined;
  if (item.row && item.row === before.row) return item.cell === before.cell ? 'inline' : 'cell';
  if (before.node.options || (item.node.role === 'heading' && before.node.role !== 'heading')) return undefined;
  const isBeside = onOneLine(before.box, item.box);
  if (item.flow === before.flow) {
    const isRunningText = before.kind === 'text' || item.kind === 'text';
    return isBeside || isRunningText ? 'inline' : undefined;
  }
  const areLines = Math.max(heightOf(before.box), heightOf(item.box)) < 60;
  return isBeside && areLines && !item.row && item.box.left >= before.box.left ? 'cell' : undefined;
}

/** Drops the nameless element that a page lays over an input to draw it. */
export const withoutSkins = (items: Item[]): Item[] =>
  items.filter((item, index) => {
    if (item.kind !== 'control' || item.node.name || item.element.localName === 'input') return true;
    return ![items[index - 1], items[index + 1]].some(
      (input) =>
        input?.element.localName === 'input' &&
        CHECKABLE_ROLE.test(input.node.role) &&
        !item.isArea &&
        holds(item.box, centreOf(input.box)),
    );
  });

/** Drops a drop zone that has no name and no use, and a scroll area that is only a scroll bar. */
export function withoutEmptyAreas(items: Item[]): Item[] {
  const canDrag = items.some(({ node }) => node.states?.includes('draggable'));
  return items.filter((item, index) => {
    if (!item.isArea || item.takesKeys || item.node.name) return true;
    const next = items[index + 1];
    const first = next && encloses(item.element, next.element) ? next : undefined;
    if (!item.node.states?.includes('scrollable')) return canDrag || first?.kind === 'text';
    return first !== undefined || Math.min(widthOf(item.box), heightOf(item.box)) > SCROLL_BAR;
  });
}

/** In a long run of controls without words, such as a heat map's, the first of each look stands for the rest. */
export function foldRuns(items: Item[]): Item[] {
  const folded = new Set<Item>();
  let start = 0;
  for (let end = 0; end <= items.length; end++) {
    const item = items[end];
    if (item?.isWordless && item.element.localName !== 'input' && !FIELD_ROLE.test(item.node.role)) continue;
    const run = end - start >= MIN_FOLDED_RUN ? items.slice(start, end) : [];
    for (const [first, ...rest] of groupBy(run, ({ node }) => `${node.role} ${node.name} ${node.states}`).values()) {
      if (!first || rest.length < 2) continue;
      first.node.alike = rest.length + 1;
      for (const other of rest) folded.add(other);
    }
    start = end + 1;
  }
  return folded.size > 0 ? items.filter((item) => !folded.has(item)) : items;
}

/** A data grid listens on every cell. Past a calendar's worth, only each row's first cell stays a control. */
export function thinCells(items: Item[]): Item[] {
  const all = items.filter((item) => item.isFaint && item.element === item.cell && item.node.role !== 'columnheader');
  // A day or an empty slot cannot be reached through its row.
  const cells = all.length > MAX_PLACES ? all : all.filter(({ node, element }) => node.name && !isNamedCell(element));
  if (cells.length <= MAX_CELL_CONTROLS) return items;
  cells.forEach((cell, index) => {
    if (cell.row === cells[index - 1]?.row)
      Object.assign(cell, { kind: 'text', node: { role: 'text', name: cell.node.name } });
  });
  return items;
}

/** Merges the pieces of each run of text, and marks which items share a line. */
export function intoLines(items: Item[]): Item[] {
  const merged: Item[] = [];
  let before: Item | undefined;
  for (const item of items) {
    const last = merged.at(-1);
    const continues = item.kind === 'text' && before?.kind === 'text' && before.flow === item.flow;
    if (
      last &&
      before &&
      continues &&
      before.node.role === item.node.role &&
      before.node.ambient === item.node.ambient
    ) {
      last.node.name += (touches(before, item) ? '' : ' ') + item.node.name;
      last.extent = union(last.extent ?? last.box, item.extent ?? item.box);
    } else {
      const join = before && joinOf(before, item);
      if (join) item.node.join = join;
      if (before && join === 'inline' && abuts(before, item)) item.node.touches = true;
      merged.push(item);
    }
    before = item;
  }
  for (const item of merged) if (item.kind === 'text') item.node.name = squeeze(item.node.name);
  return merged;
}
