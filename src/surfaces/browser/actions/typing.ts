import type { ActionContext } from '../../../core/action.ts';
import { compareTyped } from '../../../core/compare-typed.ts';
import { parseTyping } from '../../common/text.ts';
import type { PageControl } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { insert, press, typeText } from '../keyboard.ts';
import type { Span } from '../page/caret.ts';
import type { Field } from '../page/fields.ts';
import { about, aimAt, click } from '../pointer.ts';
import { type FieldPlace, SELECT_ALL, wholeText } from './editor-keys.ts';
import { type Entry, quotedPart, type Reading, readBack } from './read-back.ts';
import { checkValue, setValue } from './set-value.ts';
import type { Steps } from './steps.ts';
import { textEdits } from './text-edits.ts';

export const MAX_TEXT = 100_000;
const MASK_PAUSE_MS = 25;
const MAX_SLOW_TEXT = 40;
/** So much of a text identifies it. */
const SAMPLE = 40;

/** Plain words. A code, a number or a list is typed key by key, since masks and tag fields act on each. */
const WORDS = /^\p{L}{2,} [^,;]*[^\s,;]$/u;

/** A field, and its id unless it is out of view. */
type Place = FieldPlace & { id?: number | undefined };

/** One way to put text in at the caret. */
type Way = (place: Place, text: string) => Promise<unknown>;

const byKeys: Way = ({ tab }, text) => typeText(tab, text);
const bySlowKeys: Way = ({ tab }, text) => typeText(tab, text, MASK_PAUSE_MS);
const atOnce: Way = ({ tab }, text) => insert(tab, text);

/** Only the last character is a key, for whatever listens for one. More would set off an editor's shortcuts. */
const withLastKey: Way = async ({ tab }, text) => {
  const [, start = '', last = ''] = /^(.*?)([ -~]?)$/s.exec(text) ?? [];
  if (start) await insert(tab, start);
  await typeText(tab, last);
};

const byPaste: Way = async (place, text) => {
  if (await place.document.call('paste', text)) return;
  await place.document.call('focusField');
  await atOnce(place, text);
};

/** The best way first. The others are for a field that has garbled the text. */
function waysFor({ kind }: Field, text: string): Way[] {
  const hasLines = text.includes('\n');
  if (kind === 'code') return [byPaste, atOnce];
  if (kind === 'editor') return hasLines ? [byPaste, byKeys] : [withLastKey, byPaste];
  if (kind === 'lines' && hasLines) return [withLastKey, atOnce];
  const quick = WORDS.test(text) ? [withLastKey] : [];
  if (kind === 'lines') return [...quick, byKeys, atOnce];
  return [...quick, byKeys, ...(text.length <= MAX_SLOW_TEXT ? [bySlowKeys] : []), atOnce];
}

const isEditor = ({ kind }: Field): boolean => kind === 'editor' || kind === 'code';

async function focus(steps: Steps, { document, id }: Place, where?: Span | 'all' | 'end') {
  await steps.begin();
  const field = await document.call('focusField', where);
  if (!field) throw fault('stale', { id });
  if (!field.hasFocus) throw fault('no-focus', { id });
  return field;
}

/** Selects, and gives an editor the time to learn of it. */
async function select(steps: Steps, place: Place, where: Span | 'all' | 'end') {
  const field = await focus(steps, place, where);
  if (!field.isSelected) await press(place.tab, where === 'all' ? SELECT_ALL : `${SELECT_ALL} ArrowRight`);
  else if (isEditor(field)) await steps.settle();
  return field;
}

async function replace(steps: Steps, place: Place, text: string, way: Way, isRetry: boolean): Promise<void> {
  const field = await select(steps, place, 'all');
  if (way === withLastKey && field.isSelected && !isEditor(field)) return void (await way(place, text));
  // A paste replaces code by itself. Over words, a rich editor may make a link of it.
  if (field.kind === 'code' ? !text && (field.value || field.isWindowed) : field.value) {
    if (isEditor(field) || !field.isSelected) await focus(steps, place);
    await press(place.tab, 'Backspace');
    if (isRetry || isEditor(field)) await steps.settle();
  }
  // The page may have put another field in the place of the emptied one.
  if (text && (field.value || isEditor(field))) await focus(steps, place);
  if (text) await way(place, text);
}

/** Typing again is of no use at a field's limit, and may do harm once the page has had the whole text. */
function mayRetry({ verdict, field, isSpread }: Reading, text: string): boolean {
  if (verdict !== 'different' || !field || isSpread || field.others.length > 0) return false;
  const wasWhole = field.reached !== undefined && compareTyped(text, field.reached) !== 'different';
  return !(wasWhole && !field.value) && text.length <= (field.maxLength ?? MAX_TEXT) && field.type !== 'number';
}

/** Makes the entry in each way in turn, for as long as `isWorthRetry`. */
async function enter(
  steps: Steps,
  place: Place,
  entry: Entry,
  ways: Way[],
  put: (way: Way, isRetry: boolean) => Promise<unknown>,
  isWorthRetry: (reading: Reading) => boolean,
): Promise<Reading> {
  let reading: Reading = { verdict: 'unreadable' };
  for (const [index, way] of ways.entries()) {
    await put(way, index > 0);
    // A page may move on as soon as it has the text, as it does after a one-time code.
    if (!entry.pressesEnter) steps.ifCutShort = { says: [effect('not-read-back')] };
    await steps.settle();
    steps.ifCutShort = undefined;
    reading = await readBack(place, entry);
    if (!isWorthRetry(reading)) break;
  }
  return reading;
}

/** Adds to what the field holds, so it tries another way only if the first did nothing at all. */
const add = (steps: Steps, place: Place, field: Field, before: string | undefined, entry: Entry, where?: 'end') =>
  enter(
    steps,
    place,
    entry,
    waysFor(field, entry.text),
    async (way) => {
      if (where) await select(steps, place, where);
      await focus(steps, place);
      if (entry.text) await way(place, entry.text);
    },
    (reading) => reading.held === before && mayRetry(reading, entry.text),
  );

/** Changes only the words that differ, from the last to the first, so that the others keep their formatting. */
async function edit(steps: Steps, place: Place, field: Field, text: string): Promise<Reading> {
  for (const { span, added } of (await textEdits(field.value, text)).toReversed()) {
    await select(steps, place, span);
    await focus(steps, place);
    if (!added || (added.includes('\n') && span[0] < span[1])) await press(place.tab, 'Backspace');
    if (added) await (added.includes('\n') ? byPaste : atOnce)(place, added);
    await steps.settle();
  }
  return readBack(place, { text, whole: text, pressesEnter: false });
}

/** Whether `text` is the part of a long value that a screen shows, typed back without the rest. */
function losesTheRest(part: string, whole: string, text: string): boolean {
  const shown = part.trim().slice(0, -1);
  if (shown.length < SAMPLE || !text.includes(shown)) return false;
  const at = whole.indexOf(shown);
  const unseen = at < 0 ? [whole] : [whole.slice(0, at), whole.slice(at + shown.length + 1)];
  const isLost = (rest: string) => rest.length > SAMPLE && text.length < shown.length + rest.length / 2;
  return unseen.some(isLost);
}

function onOneLine(steps: Steps, { kind }: Field, id: number | undefined, text: string): string {
  if (kind !== 'line' || !text.includes('\n')) return text;
  steps.add({ says: [effect('one-line', { id })] });
  return text.replace(/\n+/g, ' ');
}

/** Fails unless the field holds what it should, and only then presses Enter. */
async function conclude(steps: Steps, place: Place, entry: Entry, reading: Reading) {
  const { pressesEnter } = entry;
  const { verdict, field } = reading;
  const { id, tab } = place;
  const value = quotedPart(reading, entry.whole);
  if (verdict === 'different') {
    if (field?.type === 'number' && !field.value && id) throw fault('needs-number', { id });
    const limit =
      field?.maxLength !== undefined && (entry.whole ?? '').length > field.maxLength ? field.maxLength : undefined;
    throw fault('text-differs', { id, value, limit, enter: pressesEnter });
  }
  if (verdict === 'unreadable' && pressesEnter && !field) throw fault('field-gone');
  if (verdict === 'unreadable') steps.add({ says: [effect('not-read-back')], changed: true });
  if (verdict === 'formatted' && value !== undefined) steps.add({ says: [effect('value-differs', { id, value })] });
  // The screen may look the same as before.
  if (field?.isSecret || field?.part !== undefined) steps.add({ changed: true });
  if (!pressesEnter) return;
  if (verdict !== 'passed on' && !field?.hasFocus) await focus(steps, place);
  await steps.finishWith(() => press(tab, 'Enter'));
}

function parse(typed: string): { text: string; enter: boolean } {
  if (typed.length > MAX_TEXT) throw fault('too-long', { limit: MAX_TEXT });
  return parseTyping(typed);
}

/** Replaces a field's content or adds to its end, and reads it back. */
export async function typeInto(
  steps: Steps,
  target: PageControl,
  typed: string,
  { append, filling }: { append: boolean; filling: ActionContext['filling'] },
): Promise<void> {
  const { id, document, key } = target;
  const { text: given, enter: pressesEnter } = parse(typed);
  const holdsSecret = append ? undefined : filling === 'secret';
  const field = await about(target, document.call('takeField', key, holdsSecret));
  const { kind } = field;
  if (kind === 'none' || kind === 'select' || kind === 'readonly') throw fault('not-editable', { id, kind });
  if (kind === 'picker' || kind === 'range' || kind === 'stepper') {
    if (append) throw fault('cannot-append', { id });
    await setValue(target, field, given);
    if (!pressesEnter) steps.ifCutShort = {};
    await steps.settle();
    steps.add(await checkValue(target, given, pressesEnter));
    return pressesEnter ? steps.finishWith(() => press(target.tab, 'Enter')) : undefined;
  }
  const text = onOneLine(steps, field, id, given);
  // A click opens what listens for one, such as a calendar; in an editor it could land on a link.
  if (isEditor(field) || field.hasFocus) await aimAt(target);
  else await click(target);

  const entry: Entry = { text, whole: text, pressesEnter };
  let reading: Reading;
  if (append) {
    const before = await wholeText(target, field.isWindowed ? field : await focus(steps, target));
    entry.whole = before === undefined ? undefined : before + text;
    reading = await add(steps, target, field, before, entry, 'end');
  } else if (filling === 'edit' && kind === 'editor') reading = await edit(steps, target, field, text);
  else {
    if (!filling && field.part && text.length > SAMPLE) {
      const whole = await wholeText(target, field);
      if (whole && losesTheRest(field.part, whole, text)) throw fault('shown-in-part', { id, length: whole.length });
    }
    const put = (way: Way, isRetry: boolean) => replace(steps, target, text, way, isRetry);
    reading = await enter(steps, target, entry, waysFor(field, text), put, (last) => mayRetry(last, text));
  }
  await conclude(steps, target, entry, reading);
}

/** Puts text at the caret, over any selection, and reads it back. `shown` is the field that the screen has as focused. */
export async function writeAtCaret(
  steps: Steps,
  places: FieldPlace[],
  shown: PageControl | undefined,
  typed: string,
): Promise<void> {
  const { text: given, enter: pressesEnter } = parse(typed);
  let [place, field]: [Place | undefined, Field | undefined] = [shown, undefined];
  // Guards have judged the call by that field, so the text goes to no other.
  if (shown) field = await about(shown, shown.document.call('takeField', shown.key));
  else {
    for (place of places) {
      field = await place.document.call('takeFocusedField');
      if (field) break;
    }
  }
  if (!place || !field?.hasFocus || !/^(line|lines|editor|code)$/.test(field.kind)) throw fault('no-caret');
  const text = onOneLine(steps, field, place.id, given);
  const { value, selected } = field;
  const entry = {
    text,
    pressesEnter,
    whole: selected && value.slice(0, selected[0]) + text + value.slice(selected[1]),
  };
  if (!text && selected && selected[0] < selected[1] && !pressesEnter) await press(place.tab, 'Backspace');
  else if (!text) entry.whole = undefined;
  await conclude(steps, place, entry, await add(steps, place, field, field.isWindowed ? undefined : value, entry));
}
