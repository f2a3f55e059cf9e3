import type { Piece } from './table-text.ts';

/** A row of a virtual list, as it was drawn at one position of the scroller. */
export interface DrawnRow {
  pieces: Piece[];
  text: string;
  element: Element;
  box: DOMRect;
  /** Its place in the whole list. */
  top: number;
}

function unique(rows: DrawnRow[]): Map<string, DrawnRow | undefined> {
  const byText = new Map<string, DrawnRow | undefined>();
  for (const row of rows) byText.set(row.text, byText.has(row.text) ? undefined : row);
  return byText;
}

/** The rows that were not drawn a step before. Rows may be equal, so a row is known by its text and its place. */
export function newlyDrawn(before: DrawnRow[], now: DrawnRow[], step: number): DrawnRow[] {
  const earlier = unique(before);
  const pairs = [...unique(now)].flatMap(([text, row]) => {
    const old = earlier.get(text);
    return row && old ? [{ row, old, moved: row.top - old.top }] : [];
  });
  const pinned = pairs.filter(({ row, old }) => row.element === old.element && row.box.top === old.box.top);
  // A list that measures its rows as it draws them moves them all a little.
  const moves = pairs.map(({ moved }) => moved).filter((moved) => Math.abs(moved) < step / 2);
  const [shift = 0] = moves.sort((a, b) => Math.abs(a) - Math.abs(b));
  const [from, to] = [now[0]?.top ?? 0, before.at(-1)?.top ?? 0];
  const overlaps = (old: DrawnRow, row: DrawnRow) => old.top >= from && row.top <= to;
  const left = new Set(before);
  return now.filter((row) => {
    const isSame = (old: DrawnRow) =>
      old.text === row.text && Math.abs(row.top - old.top - shift) <= Math.min(row.box.height, old.box.height) / 2;
    const pair = pairs.find((one) => one.row === row);
    // Drawn once in each step, in the place that both cover or pinned to the view.
    const old = pair && (pinned.includes(pair) || overlaps(pair.old, row)) ? pair.old : [...left].find(isSame);
    return !(old && left.delete(old));
  });
}
