import type { Effect } from '../../../core/action.ts';
import { ActionError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { hasState, type Point } from '../../../core/screen.ts';
import type { Widget } from '../backend.ts';
import type { Driver, ListedControl } from '../driver.ts';
import { refuse } from '../refuse.ts';
import { focus, holdKeyboard, KEYS_AT_ONCE, pressChord } from './keyboard.ts';
import { COMMAND } from './parse-keys.ts';
import { clickAt } from './pointer.ts';

const MAX_LENGTH = 100_000;
const MAX_KEYSTROKES = 2000;

const READ_BACK_MS = 1000;

export const withPlainBreaks = (text: string): string => text.replace(/\r\n?|[\u2028\u2029]/g, '\n');

const isNumeric = ({ role }: Widget): boolean => role === 'slider' || role === 'spinbutton';
const toNumber = (text = ''): number => Number.parseFloat(text.replace(',', '.'));

/** Whether the field comes to hold the text. A password shows only its length, and some not even that. */
async function readsBack(driver: Driver, { id, widget }: ListedControl, text: string): Promise<boolean> {
  const matches = async () => {
    if (isNumeric(widget) && toNumber((await driver.target(id)).widget.value) === Number(text)) return true;
    const held = await driver.backend.access.text(widget.handle);
    if (widget.states.includes('password')) return !held || [[...text].length, text.length].includes([...held].length);
    return held !== undefined && withPlainBreaks(held) === withPlainBreaks(text);
  };
  return Boolean(await driver.poll(READ_BACK_MS, matches));
}

/** Types into whatever has the focus, key by key. */
async function typeByKeys(driver: Driver, text: string, { replace = true } = {}): Promise<void> {
  if (text.length > MAX_KEYSTROKES) throw refuse('too-long', { limit: MAX_KEYSTROKES });
  if (text.includes('\t')) throw refuse('cannot-type');
  if (replace) {
    await pressChord(driver, { modifiers: [COMMAND], key: 'a' });
    await pressChord(driver, { modifiers: [], key: 'Backspace' });
  }
  for (const [index, line] of text.split('\n').entries()) {
    if (index > 0) await pressChord(driver, { modifiers: ['Shift'], key: 'Enter' });
    for (const piece of line.match(new RegExp(`[^]{1,${KEYS_AT_ONCE}}`, 'gu')) ?? []) {
      await holdKeyboard(driver);
      await driver.backend.input.type(piece);
    }
  }
}

async function fill(driver: Driver, target: ListedControl, text: string): Promise<boolean> {
  const { access } = driver.backend;
  const { widget } = target;
  const number = text.trim() === '' ? Number.NaN : Number(text);
  if (isNumeric(widget) && Number.isFinite(number) && (await access.setNumber(widget.handle, number))) {
    return readsBack(driver, target, text);
  }
  if (widget.role === 'slider') throw refuse('needs-number', { id: target.id });
  const before = await access.text(widget.handle);
  if (await access.setText(widget.handle, text)) {
    if (await readsBack(driver, target, text)) return true;
    // The field took the text and altered it, as it would do again.
    if ((await access.text(widget.handle)) !== before) return false;
  }
  if (!(await driver.target(target.id)).widget.states.includes('focused'))
    throw refuse('cannot-focus', { id: target.id });
  await typeByKeys(driver, text);
  return readsBack(driver, target, text);
}

const focusedField = ({ sight }: Driver): number | undefined =>
  sight.screen.nodes.find((node) => node.editable && hasState(node, 'focused'))?.id;

/** Types into what a click gives the keyboard: a field that then shows in the tree, or else something drawn. */
async function typeAt(driver: Driver, point: Point, typed: string): Promise<Effect> {
  const before = focusedField(driver);
  await clickAt(driver, point);
  const id = focusedField(driver);
  if (id !== undefined && id === before) throw new ActionError(message('errors/focus-elsewhere', { id }));
  if (id !== undefined) return typeText(driver, id, typed);
  // On a canvas, selecting all could select the whole drawing.
  await typeByKeys(driver, withPlainBreaks(typed.replace(/\r?\n$/, '')), { replace: false });
  if (typed.endsWith('\n')) await pressChord(driver, { modifiers: [], key: 'Enter' });
  await driver.settle();
  return { says: [message('effects/typed-at-point')] };
}

export async function typeText(driver: Driver, id: number | Point, typed: string): Promise<Effect> {
  if (typed.length > MAX_LENGTH) throw refuse('too-long', { limit: MAX_LENGTH });
  if (/[^\P{Cc}\t\r\n]|\p{Cs}/u.test(typed)) throw refuse('cannot-type');
  if (typeof id !== 'number') return typeAt(driver, id, typed);
  const target = await driver.target(id);
  if (!target.widget.editable) throw refuse('not-a-field', { id, options: target.widget.role === 'combobox' });
  const enter = typed.endsWith('\n');
  const lines = (enter ? typed.slice(0, -1) : typed).split(/\r\n|\r|\n/);
  const multiline = target.widget.states.includes('multiline');

  await focus(driver, target);
  if (!(await fill(driver, target, lines.join(multiline ? '\n' : ' ')))) throw refuse('text-differs', { id, enter });
  if (enter) {
    await driver.refresh();
    await pressChord(driver, { modifiers: [], key: 'Enter' });
  }
  await driver.settle();
  return { says: lines.length > 1 && !multiline ? [message('effects/desktop/one-line')] : [] };
}
