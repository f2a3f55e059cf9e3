import type { Grey } from './cut-line.ts';

interface Word {
  text: string;
  bbox: { x0: number; x1: number };
}

/** The stretches of columns that hold nothing but a stroke at the foot of the line. */
function underscoresIn({ width, height, data }: Grey): [from: number, to: number][] {
  const isInked = (column: number, row: number) => (data[row * width + column] ?? 255) < 170;
  const rows = Array.from({ length: height }, (_, row) => row);
  const tops = Array.from({ length: width }, (_, column) => rows.findIndex((row) => isInked(column, row)));
  const columns = tops.map((top) => (top > 0.62 * height ? '_' : ' ')).join('');
  const strokes = [...columns.matchAll(new RegExp(`_{${Math.round(height / 6)},}`, 'g'))];
  return strokes.flatMap(({ 0: stroke, index }) => {
    const row = (tops[index + (stroke.length >> 1)] ?? 0) + 1;
    // An underline runs on under the words.
    const isUnderline =
      tops.filter((_, column) => isInked(column, row)).length > 0.7 * tops.filter((top) => top >= 0).length;
    return isUnderline ? [] : [[index, index + stroke.length]];
  });
}

/** Joins the words of a line. Tesseract often takes an underscore for a space, which gives a file another name. */
export function joinWords(words: Word[], picture: Grey): string {
  const strokes = words.length > 1 ? underscoresIn(picture) : [];
  return words.reduce((line, { text, bbox }, index) => {
    const before = words[index - 1];
    if (!before) return text;
    const isTied = strokes.some(([from, to]) => from <= before.bbox.x1 + 4 && to >= bbox.x0 - 8);
    if (!isTied) return `${line} ${text}`;
    return line.endsWith('_') || text.startsWith('_') ? line + text : `${line}_${text}`;
  }, '');
}
