import type { Effect } from '../../../core/action.ts';
import { ActionError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { hasState, type Point } from '../../../core/screen.ts';
import type { Place } from '../../common/driver.ts';
import { chunks, parseTyping } from '../../common/text.ts';
import type { Widget } from '../backend.ts';
import type { Desktop, ListedControl } from '../desktop.ts';
import { effect, fault } from '../faults.ts';
import { typeInCell } from '../sheet/type-in-cell.ts';
import { fieldWithCaret, rewrite, withPlainBreaks, writeAtCaret } from './edit-text.ts';
import { focus, holdKeyboard, KEYS_AT_ONCE, pressChord } from './keyboard.ts';
import { COMMAND } from './parse-keys.ts';
import { clickAt } from './pointer.ts';

const MAX_LENGTH = 100_000;
const MAX_KEYSTROKES = 2000;

const READ_BACK_MS = 1000;

const isNumeric = ({ role }: Widget): boolean => role === 'slider' || role === 'spinbutton';
const toNumber = (text = ''): number => Number.parseFloat(text.replace(',', '.'));

/** Whether the field comes to hold the text. A password shows only its length, and some not even that. */
async function readsBack(desktop: Desktop, { id, widget }: ListedControl, text: string): Promise<boolean> {
  const matches = async () => {
    if (isNumeric(widget) && toNumber((await desktop.target(id)).widget.value) === Number(text)) return true;
    const held = await desktop.backend.access.text(widget.handle);
    if (widget.states.includes('password')) return !held || [[...text].length, text.length].includes([...held].length);
    return held !== undefined && withPlainBreaks(held) === withPlainBreaks(text);
  };
  return Boolean(await desktop.poll(READ_BACK_MS, matches));
}

/** Types into whatever has the focus, key by key. */
async function typeByKeys(desktop: Desktop, text: string, { replace = true } = {}): Promise<void> {
  if (text.length > MAX_KEYSTROKES) throw fault('too-long', { limit: MAX_KEYSTROKES });
  if (text.includes('\t')) throw fault('cannot-type');
  if (replace) {
    await pressChord(desktop, { modifiers: [COMMAND], key: 'a' });
    await pressChord(desktop, { modifiers: [], key: 'Backspace' });
  }
  for (const [index, line] of text.split('\n').entries()) {
    if (index > 0) await pressChord(desktop, { modifiers: ['Shift'], key: 'Enter' });
    for (const piece of chunks(line, KEYS_AT_ONCE)) {
      await holdKeyboard(desktop);
      await desktop.backend.input.type(piece);
    }
  }
}

async function fill(desktop: Desktop, target: ListedControl, text: string): Promise<boolean> {
  const { access } = desktop.backend;
  const { widget } = target;
  const number = text.trim() === '' ? Number.NaN : Number(text);
  if (isNumeric(widget) && Number.isFinite(number) && (await access.setNumber(widget.handle, number))) {
    return readsBack(desktop, target, text);
  }
  if (widget.role === 'slider') throw fault('needs-number', { id: target.id });
  const before = await access.text(widget.handle);
  if (await access.setText(widget.handle, text)) {
    if (await readsBack(desktop, target, text)) return true;
    // The field took the text and altered it, as it would do again.
    if ((await access.text(widget.handle)) !== before) return false;
  }
  if (!(await desktop.target(target.id)).widget.states.includes('focused'))
    throw fault('cannot-focus', { id: target.id });
  await typeByKeys(desktop, text);
  return readsBack(desktop, target, text);
}

/** With keys, as setting the whole text would lose its formatting. */
async function add(desktop: Desktop, target: ListedControl, text: string): Promise<boolean> {
  if (isNumeric(target.widget)) throw fault('cannot-append', { id: target.id });
  const before = (await desktop.backend.access.text(target.widget.handle)) ?? '';
  await pressChord(desktop, { modifiers: [COMMAND], key: COMMAND === 'Meta' ? 'ArrowDown' : 'End' });
  await typeByKeys(desktop, text, { replace: false });
  return readsBack(desktop, target, before + text);
}

const focusedField = ({ snapshot }: Desktop): number | undefined =>
  snapshot.screen.nodes.find((node) => node.editable && hasState(node, 'focused'))?.id;

/** Types into what a click gives the keyboard: a field that then shows in the tree, or else something drawn. */
async function typeAt(desktop: Desktop, point: Point, typed: string, append: boolean): Promise<Effect> {
  const before = focusedField(desktop);
  await clickAt(desktop, point);
  const id = focusedField(desktop);
  if (id !== undefined && id === before) throw new ActionError(message('errors/focus-elsewhere', { id }));
  if (id !== undefined) return typeText(desktop, id, typed, append);
  const { text, enter } = parseTyping(typed);
  // On a canvas, selecting all could select the whole drawing.
  await typeByKeys(desktop, withPlainBreaks(text), { replace: false });
  if (enter) await pressChord(desktop, { modifiers: [], key: 'Enter' });
  await desktop.settle();
  return { says: [message('effects/typed-at-point')] };
}

function checkText(typed: string): void {
  if (typed.length > MAX_LENGTH) throw fault('too-long', { limit: MAX_LENGTH });
  if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(typed)) throw fault('cannot-type');
}

/** Has `put` enter the text in the form that the field takes, and then presses Enter if the text asks for that. */
async function enterText(
  desktop: Desktop,
  { id, widget }: ListedControl,
  typed: string,
  put: (text: string) => Promise<boolean>,
): Promise<Effect> {
  const { text, enter } = parseTyping(typed);
  const lines = text.split('\n');
  const multiline = widget.states.includes('multiline') || widget.paragraph !== undefined;
  if (!(await put(lines.join(multiline ? '\n' : ' ')))) throw fault('text-differs', { id, enter });
  if (enter) {
    await desktop.refresh();
    await pressChord(desktop, { modifiers: [], key: 'Enter' });
  }
  await desktop.settle();
  return { says: lines.length > 1 && !multiline ? [effect('one-line')] : [] };
}

/** Puts text at the caret, over any selection. A cell that is not being edited takes it whole, as it does from keys. */
export async function writeText(desktop: Desktop, typed: string): Promise<Effect> {
  checkText(typed);
  const target = await fieldWithCaret(desktop);
  const { cell, states, handle } = target.widget;
  if (cell && !cell.sheet.editor) return typeInCell(desktop, cell, parseTyping(typed), false);
  return enterText(desktop, target, typed, async (text) => {
    const isHidden = states.includes('password');
    const written = isHidden ? undefined : await writeAtCaret(desktop, target, text);
    if (written !== undefined) return written;
    await typeByKeys(desktop, text, { replace: false });
    const holds = async () => withPlainBreaks((await desktop.backend.access.text(handle)) ?? '').includes(text);
    return isHidden || Boolean(await desktop.poll(READ_BACK_MS, holds));
  });
}

export async function typeText(desktop: Desktop, id: Place, typed: string, append = false): Promise<Effect> {
  checkText(typed);
  if (typeof id !== 'number') return typeAt(desktop, id, typed, append);
  const target = await desktop.target(id);
  if (!target.widget.editable) throw fault('not-a-field', { id, options: target.widget.role === 'combobox' });
  const { cell, paragraph } = target.widget;
  if (cell) return typeInCell(desktop, cell, parseTyping(typed), append);
  await focus(desktop, target);
  return enterText(desktop, target, typed, (text) =>
    paragraph ? rewrite(desktop, target, text, append) : (append ? add : fill)(desktop, target, text),
  );
}
