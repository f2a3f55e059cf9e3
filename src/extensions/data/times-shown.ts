import type { Row } from '../../core/events.ts';
import { type Screen, screenLines } from '../../core/screen.ts';
import { fold } from '../../util/text.ts';

const words = (text: string): string => ` ${fold(text.replace(/[^\p{L}\p{N}]+/gu, ' '))} `;

/** A page writes 2.8 as 2.80, so a fraction may go on. */
const sought = (cell: Row[string]): string =>
  typeof cell === 'number' && !Number.isInteger(cell) ? words(String(cell)).trimEnd() : words(String(cell));

/** Counts the equal lines of a screen that hold all of a row's values. */
export function timesShown({ nodes }: Screen): (row: Row) => number {
  const lines = screenLines(nodes).map((line) =>
    words(line.map(({ name, value = '' }) => `${name} ${value}`).join(' ')),
  );
  return (row) => {
    const cells = Object.values(row).flatMap((cell) => (cell === null || cell === '' ? [] : sought(cell)));
    const holding = lines.filter((line) => cells.every((cell) => line.includes(cell)));
    return Math.max(0, ...holding.map((line) => holding.filter((other) => other === line).length));
  };
}
