import type { Effect } from '../../../core/action.ts';
import { type Control, hasState, isControl, type ScreenNode } from '../../../core/screen.ts';
import type { BrowserState } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { observe } from '../observe.ts';
import { perform } from '../perform.ts';
import { click } from '../pointer.ts';
import { MONTHS, pickerValue } from './picker-value.ts';

const MAX_TURNS = 120;
const HEADING = new RegExp(`\\b(${MONTHS.join('|')})\\p{L}*\\.?,? (\\d{4})\\b`, 'iu');
const EARLIER = /\bprev|\bleft\b|^[<‹«←]$/i;
const LATER = /\bnext\b|\bright\b|^[>›»→]$/i;

export const mayHaveCalendar = (control: Control): boolean =>
  control.role === 'textbox' && hasState(control, 'readonly');

const textOf = (node: ScreenNode | undefined): string => node?.value ?? node?.name ?? '';

/** The month that a calendar shows, counted from the year 0. Its name and year may be two nodes. */
function monthShown(nodes: ScreenNode[]): number | undefined {
  const [, name = '', year] = HEADING.exec(nodes.map(textOf).join(' ').replace(/\s+/g, ' ')) ?? [];
  return year ? Number(year) * 12 + MONTHS.indexOf(name.toLowerCase()) : undefined;
}

/** A grid also shows the end of the month before and the start of the next. */
function dayIn(controls: Control[], day: number): Control | undefined {
  const numberOf = ({ name }: Control) => Number(/\b\d\d?(?=(st|nd|rd|th)?\b)/.exec(name)?.[0]);
  const first = controls.findIndex((control) => numberOf(control) === 1);
  return controls.slice(Math.max(0, first)).find((control) => numberOf(control) === day);
}

/** Sets a read-only date field as a person does: opens its calendar, turns to the month and clicks the day. */
export async function pickFromCalendar(
  state: BrowserState,
  id: number,
  text: string,
  signal: AbortSignal,
): Promise<Effect> {
  const iso = pickerValue(text, 'date');
  if (/^\d\d?\D\d\d?\D\d{4}$/.test(iso)) throw fault('needs-format', { id, format: 'YYYY-MM-DD' });
  const [year, month, day] = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(iso)?.slice(1).map(Number) ?? [];
  if (!year || !month || !day) throw fault('not-editable', { id, kind: 'readonly' });
  const wanted = year * 12 + month - 1;
  const press = (control: number) => perform(state, signal, async () => void (await click(state.target(control))));

  const before = (await observe(state, signal)).nodes;
  const isOld = (node: ScreenNode) => before.some((old) => old.id === node.id && old.name === node.name);
  await press(id);
  let previous: number | undefined;
  for (let turn = 0; turn < MAX_TURNS; turn++) {
    const { nodes } = await observe(state, signal);
    const fresh = nodes.filter((node) => !isOld(node));
    // If nothing is new, the calendar was open already.
    const calendar = monthShown(fresh) === undefined ? nodes.filter((node) => node.id !== id) : fresh;
    const shown = monthShown(calendar);
    if (shown === undefined || shown === previous) break;
    previous = shown;
    const controls = calendar.filter(isControl);
    const turners = controls.filter(({ name }) => (shown > wanted ? EARLIER : LATER).test(name) && !/year/i.test(name));
    const next = shown === wanted ? dayIn(controls, day) : turners[0];
    if (!next || hasState(next, 'disabled')) break;
    await press(next.id);
    if (shown !== wanted) continue;
    const value = (await observe(state, signal)).nodes.find((node) => node.id === id)?.value ?? '';
    if (!value) throw fault('text-differs', { id, value, enter: false });
    return value === text ? {} : { says: [effect('value-differs', { id, value })] };
  }
  throw fault('no-such-day', { id, date: text });
}
