// An editor that keeps its text to itself is worked as a person works it: with keys, and by copying.
import { COMMAND_KEY } from '../../common/keys.ts';
import { press } from '../keyboard.ts';
import type { Span } from '../page/caret.ts';
import type { Field } from '../page/fields.ts';
import type { PageDocument } from '../page-document.ts';
import type { Tab } from '../tab.ts';

/** Where a field is. The page knows which field it is, from `takeField`. */
export interface FieldPlace {
  tab: Tab;
  document: PageDocument;
}

export const SELECT_ALL = `${COMMAND_KEY}+a`;
const SELECT_TO_START = COMMAND_KEY === 'Meta' ? 'Meta+Shift+ArrowUp' : 'Control+Shift+Home';
const MAX_ROUNDS = 60;
const KEYS_A_ROUND = 200;
/** No editor shows more lines than this at once. */
const LINES_A_PAGE = 80;

const graphemesIn = (text: string): number => [...new Intl.Segmenter().segment(text)].length;

async function copyAfter({ tab, document }: FieldPlace, keys: string): Promise<string | undefined> {
  await press(tab, keys);
  await document.call('nextFrame');
  return document.call('copySelection');
}

/** A field's whole text, or undefined if it will not give it. Asking a windowed editor leaves the caret at the end. */
export async function wholeText(place: FieldPlace, field: Field): Promise<string | undefined> {
  if (!field.isWindowed) return field.value;
  if (!(await place.document.call('focusField'))?.hasFocus) return undefined;
  const text = await copyAfter(place, SELECT_ALL);
  await press(place.tab, 'ArrowRight');
  await place.document.call('nextFrame');
  // With nothing to select, an editor copies its one empty line.
  if (!field.value && field.part === undefined && (text ?? '').length <= 1 && !text?.trim()) return '';
  return text || undefined;
}

/** The text up to the caret, which stays where it is. There must be some. */
export async function textToCaret(place: FieldPlace): Promise<string | undefined> {
  const text = await copyAfter(place, SELECT_TO_START);
  await press(place.tab, 'ArrowRight');
  await place.document.call('nextFrame');
  return text || undefined;
}

/** The keys that bring the moving end of a selection nearer to `to`. Wrapped lines make them fall short. */
function keysTowards(text: string, from: number, to: number): string {
  const between = text.slice(Math.min(from, to), Math.max(from, to));
  const lines = between.split('\n').length - 1;
  const [across, down, page] = from < to ? ['ArrowRight', 'ArrowDown', 'PageDown'] : ['ArrowLeft', 'ArrowUp', 'PageUp'];
  const isFar = from < to && lines > 0;
  let [key, count] = [across, graphemesIn(between)];
  if (isFar) [key, count] = lines > LINES_A_PAGE ? [page, Math.floor(lines / LINES_A_PAGE)] : [down, lines];
  return Array(Math.min(count, KEYS_A_ROUND)).fill(`Shift+${key}`).join(' ');
}

/** Extends the selection from the caret, which is at `from`, and copies it to see how far it has got. */
async function extendTo(place: FieldPlace, text: string, from: number, to: number): Promise<boolean> {
  let at = from;
  for (let round = 0; round < MAX_ROUNDS && at !== to; round++) {
    const copied = await copyAfter(place, keysTowards(text, at, to));
    if (!copied || !text.startsWith(copied, from) || from + copied.length === at) return false;
    at = from + copied.length;
  }
  return at === to;
}

/** Selects a stretch of `text`, the field's whole text. Returns whether exactly that is selected. */
export async function selectByKeys(
  place: FieldPlace,
  field: Field,
  text: string,
  [start, end]: Span,
): Promise<boolean> {
  const { tab } = place;
  await press(tab, `${SELECT_ALL} ArrowLeft`);
  if (!field.isWindowed) {
    const times = (key: string, span: Span) => Array(graphemesIn(text.slice(...span))).fill(key);
    await press(tab, [...times('ArrowRight', [0, start]), ...times('Shift+ArrowRight', [start, end])].join(' '));
    return true;
  }
  if (!(await extendTo(place, text, 0, start))) return false;
  if (start > 0) await press(tab, 'ArrowRight');
  return extendTo(place, text, start, end);
}
