import type { Effect } from '../../../core/action.ts';
import type { Message } from '../../../core/message.ts';
import { essence, parseTyping } from '../../common/text.ts';
import type { PageControl } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { press, typeText } from '../keyboard.ts';
import type { Field } from '../page/fields.ts';
import { about, aimAt, click } from '../pointer.ts';
import { pickerValue } from './picker-value.ts';

export const MAX_TEXT = 100_000;
const MAX_SLIDER_STEPS = 500;
const MASK_PAUSE_MS = 25;
const FORMATS: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  color: '#rrggbb',
};

const read = (target: PageControl): Promise<Field> => about(target, target.document.call('readField', target.key));

const spaced = (text: string): string => text.replace(/\s+/g, ' ').trim();

function numberIn(target: PageControl, text: string): number {
  if (!text.trim() || !Number.isFinite(Number(text))) throw fault('needs-number', { id: target.id });
  return Number(text);
}

async function setPicker(target: PageControl, { type }: Field, text: string): Promise<void> {
  const value = pickerValue(text, type);
  const isTaken = await about(target, target.document.call('pickValue', target.key, value));
  if (!isTaken) throw fault('needs-format', { id: target.id, format: FORMATS[type] });
}

async function setRange(target: PageControl, value: number): Promise<void> {
  const key = await about(target, target.document.call('approachValue', target.key, value));
  if (key) await press(target.tab, key);
}

/** Moves a slider that the page draws with the arrow keys, for as long as that brings it closer. */
async function stepTo(target: PageControl, wanted: number): Promise<void> {
  let now = Number((await about(target, target.document.call('selectContent', target.key))).value);
  for (let step = 0; step < MAX_SLIDER_STEPS && now !== wanted; step++) {
    const [forth, back] = now < wanted ? ['ArrowUp', 'ArrowDown'] : ['ArrowDown', 'ArrowUp'];
    await press(target.tab, forth);
    const next = Number((await read(target)).value);
    if (Math.abs(next - wanted) > Math.abs(now - wanted)) return press(target.tab, back);
    if (next === now || Math.sign(next - wanted) !== Math.sign(now - wanted)) return;
    now = next;
  }
}

async function replaceText(target: PageControl, text: string, pauseMs: number): Promise<void> {
  const { document, key, id } = target;
  const field = await about(target, document.call('selectContent', key));
  if (!field.hasFocus) throw fault('no-focus', { id });
  if (field.value) await press(target.tab, 'Backspace');
  await typeText(target.tab, text, pauseMs);
}

async function fill(target: PageControl, field: Field, text: string): Promise<void> {
  // A click opens what listens for one, such as a calendar; in an editor it could land on a link.
  if (field.kind === 'editor' || field.hasFocus) await aimAt(target);
  else await click(target);
  await replaceText(target, text, 0);
  const after = (await target.document.call('readField', target.key))?.result;
  const isGarbled = after?.hasFocus && !essence(after.value).includes(essence(text));
  if (isGarbled && text.length <= 40) await replaceText(target, text, MASK_PAUSE_MS);
}

/** Replaces a field's content, and reads it back. */
export async function typeInto(target: PageControl, typed: string): Promise<Effect> {
  const { id, document, key } = target;
  if (typed.length > MAX_TEXT) throw fault('too-long', { limit: MAX_TEXT });
  let { text, enter } = parseTyping(typed);
  const field = await read(target);
  const says: Message[] = [];
  if (field.kind === 'none' || field.kind === 'select' || field.kind === 'readonly') {
    throw fault('not-editable', { id, kind: field.kind });
  }
  if (field.kind === 'line' && text.includes('\n')) {
    text = text.replace(/\n+/g, ' ');
    says.push(effect('one-line', { id }));
  }
  if (field.kind === 'line' || field.kind === 'lines' || field.kind === 'editor') await fill(target, field, text);
  else {
    await aimAt(target);
    if (field.kind === 'picker') await setPicker(target, field, text);
    else await (field.kind === 'range' ? setRange : stepTo)(target, numberIn(target, text));
  }

  const after = (await document.call('readField', key))?.result;
  if (after && spaced(after.value) !== spaced(text)) {
    const value = after.isSecret ? undefined : after.value.slice(0, 200);
    // Boxes that take a digit each pass the focus on, and a list of tags empties its field: neither has refused.
    const isCutShort = after.hasFocus && !essence(after.value).includes(essence(text));
    if (isCutShort && !after.value && field.type === 'number') throw fault('needs-number', { id });
    if (isCutShort && enter && after.value) throw fault('not-sent', { id, value });
    says.push(effect('value-differs', { id, value }));
  }
  if (enter) await press(target.tab, 'Enter');
  return { says, ...(field.isSecret && after?.value !== field.value && { changed: true }) };
}
