import type { Grey } from './cut-line.ts';

interface Word {
  text: string;
  bbox: { x0: number; x1: number };
}

interface Tie {
  sign: '_' | '.';
  /** Its columns, with the narrow gap after it. */
  from: number;
  to: number;
}

/** The underscores of a line, and the full stops that no space follows. */
function tiesIn({ width, height, data }: Grey): Tie[] {
  const isInked = (column: number, row: number) => (data[row * width + column] ?? 255) < 170;
  const rows = Array.from({ length: height }, (_, row) => row);
  const tops = Array.from({ length: width }, (_, column) => rows.findIndex((row) => isInked(column, row)));
  // Each column is blank, has ink only at the foot of the line, or is part of a letter.
  const columns = tops.map((top) => (top < 0 ? ' ' : top > 0.55 * height ? '_' : '#')).join('');
  const inked = tops.filter((top) => top >= 0).length;
  return [...columns.matchAll(/(_{9,}) {0,8}|(?<= )_{2,8} {1,9}(?! )/g)].flatMap(
    ({ 0: all, 1: stroke, index }): Tie[] => {
      const row = (tops[index + ((stroke?.length ?? 0) >> 1)] ?? 0) + 1;
      // An underline runs on under the words.
      if (stroke && tops.filter((_, column) => isInked(column, row)).length > 0.7 * inked) return [];
      return [{ sign: stroke ? '_' : '.', from: index, to: index + all.length }];
    },
  );
}

/** Joins the words of a line. Tesseract often takes an underscore or a dot for a space, which gives a file another name. */
export function joinWords(words: Word[], picture: Grey): string {
  const ties = words.length > 1 ? tiesIn(picture) : [];
  return words.reduce((line, { text, bbox }, index) => {
    const before = words[index - 1];
    if (!before) return text;
    const tie = ties.find(({ from, to }) => from <= before.bbox.x1 + 12 && to >= bbox.x0 - 2 && from < bbox.x0 + 6);
    if (!tie) return `${line} ${text}`;
    return /[_.,]$/.test(line) || text.startsWith(tie.sign) ? line + text : line + tie.sign + text;
  }, '');
}
