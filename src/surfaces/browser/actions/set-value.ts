import type { Effect } from '../../../core/action.ts';
import type { PageControl } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { press } from '../keyboard.ts';
import type { Field } from '../page/fields.ts';
import { about, aimAt } from '../pointer.ts';
import { pickerValue } from './picker-value.ts';

const MAX_SLIDER_STEPS = 500;
const FORMATS: Record<string, string> = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  color: '#rrggbb',
};

const read = (target: PageControl): Promise<Field> => about(target, target.document.call('readField', target.key));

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
  await about(target, target.document.call('focus', target.key));
  let now = Number((await read(target)).value);
  for (let step = 0; step < MAX_SLIDER_STEPS && now !== wanted; step++) {
    const [forth, back] = now < wanted ? ['ArrowUp', 'ArrowDown'] : ['ArrowDown', 'ArrowUp'];
    await press(target.tab, forth);
    const next = Number((await read(target)).value);
    if (Math.abs(next - wanted) > Math.abs(now - wanted)) return press(target.tab, back);
    if (next === now || Math.sign(next - wanted) !== Math.sign(now - wanted)) return;
    now = next;
  }
}

/** Sets a field that takes a value and no keys: a date, a time, a colour or a slider. */
export async function setValue(target: PageControl, field: Field, text: string): Promise<void> {
  await aimAt(target);
  if (field.kind === 'picker') await setPicker(target, field, text);
  else await (field.kind === 'range' ? setRange : stepTo)(target, numberIn(target, text));
}

/** Fails unless the field has kept the value that it was set to. */
export async function checkValue(target: PageControl, text: string, enter: boolean): Promise<Effect> {
  const { id, document, key } = target;
  const field = (await document.call('readField', key))?.result;
  if (!field) return { says: [effect('not-read-back')] };
  const { kind, type, value } = field;
  const wanted = kind === 'picker' ? pickerValue(text, type).toLowerCase() : text;
  const isKept =
    kind === 'picker'
      ? [wanted, wanted.replace(/:00$/, '')].includes(value.toLowerCase())
      : Number(value) === Number(text);
  if (isKept) return value === text ? {} : { says: [effect('value-differs', { id, value })] };
  if (!value && kind === 'stepper') return { says: [effect('not-read-back')] };
  throw fault('text-differs', { id, value, enter });
}
