import { compareRichText, compareTyped, type Likeness } from '../../../core/compare-typed.ts';
import { essence } from '../../common/text.ts';
import type { Field } from '../page/fields.ts';
import type { Typed } from '../page/typing.ts';
import { type FieldPlace, textToCaret, wholeText } from './editor-keys.ts';

/** What a call has put into a field. */
export interface Entry {
  text: string;
  /** All that the field should hold now. Absent where the caret's place was not known. */
  whole: string | undefined;
  pressesEnter: boolean;
}

export interface Reading {
  /** `passed on`: the page has moved the text into tags, into blocks, or into a box for each character. */
  verdict: Likeness | 'passed on' | 'unreadable';
  /** Absent if the field has gone. */
  field?: Typed;
  held?: string;
  /** The page has made new blocks of the text, which typing again would double. */
  isSpread?: boolean;
}

function compare({ kind, type, selected }: Field, wanted: string, held: string): Likeness {
  if (wanted === held) return 'same';
  if (type === 'password') return 'different';
  if (kind === 'editor') return compareRichText(wanted, held);
  if (kind === 'code') return wanted.replaceAll('\u00a0', ' ').trimEnd() === held.trimEnd() ? 'formatted' : 'different';
  if (type === 'number' && wanted.trim() && held && Number(wanted) === Number(held)) return 'formatted';
  // A suggestion that is completed in the field stays selected, so the next key would replace it.
  const isSuggested = wanted !== '' && selected?.[0] === wanted.length && selected[1] === held.length;
  return compareTyped(wanted, isSuggested ? held.slice(0, wanted.length) : held) === 'different'
    ? 'different'
    : 'formatted';
}

function isPassedOn({ kind, value, others, surroundings }: Typed, text: string): boolean {
  if (kind === 'code' || (kind === 'editor' && text.includes('\n'))) return false;
  if (others.length > 0) return essence([value, ...others].join('')) === essence(text);
  if (!text.endsWith(value) || !surroundings) return false;
  const taken = text.slice(0, text.length - value.length);
  const tags = taken.toLowerCase().split(/[,;\s]+/);
  return /[,;\s]$/.test(taken) && tags.every((tag) => surroundings.toLowerCase().includes(tag));
}

const squeezed = (text: string): string => text.replace(/\s+/g, '');

async function readField(place: FieldPlace, { text, whole }: Entry): Promise<Reading> {
  const field = await place.document.call('readTyped');
  if (!field) return { verdict: 'unreadable' };
  const isDrawn = squeezed(field.value).includes(squeezed(text));
  if (whole === undefined) {
    if (!text) return { verdict: 'same', field };
    const held = field.isWindowed ? await textToCaret(place) : field.value;
    if (held === undefined) return { verdict: isDrawn ? 'same' : 'unreadable', field };
    return {
      verdict: (field.isWindowed ? held.endsWith(text) : held.includes(text)) ? 'same' : 'different',
      field,
      held,
    };
  }
  const held = await wholeText(place, field);
  if (held === undefined) return { verdict: 'unreadable', field };
  const verdict = compare(field, whole, held);
  return { verdict: verdict === 'different' && isPassedOn(field, text) ? 'passed on' : verdict, field, held };
}

/** Reads the field that was typed in, and compares that with what it should hold. */
export async function readBack(place: FieldPlace, entry: Entry): Promise<Reading> {
  const reading = await readField(place, entry);
  const isWrong = reading.verdict === 'different' || reading.verdict === 'unreadable';
  const held = isWrong ? await place.document.call('readBlocks') : undefined;
  if (held === undefined) return reading;
  const isKept = compareRichText(entry.whole ?? entry.text, held) !== 'different';
  return { ...reading, ...(isKept && { verdict: 'passed on' }), held, isSpread: true };
}

const QUOTED = 200;

/** What an error or effect quotes of a field: all of a short text, and of a long one the part that first differs. */
export function quotedPart({ field, held = '' }: Reading, wanted = ''): string | undefined {
  if (field?.isSecret) return undefined;
  if (held.length <= QUOTED) return held;
  let same = 0;
  while (same < held.length && held[same] === wanted[same]) same++;
  const start = Math.max(0, Math.min(same - QUOTED / 4, held.length - QUOTED));
  return `${start ? '…' : ''}${held.slice(start, start + QUOTED)}${start + QUOTED < held.length ? '…' : ''}`;
}
