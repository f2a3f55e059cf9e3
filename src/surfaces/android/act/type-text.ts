import { escapeArg } from '@yume-chan/adb';
import { compareTyped } from '../../../core/compare-typed.ts';
import { ActionError } from '../../../core/errors.ts';
import { type Message, message } from '../../../core/message.ts';
import { holds, type Point } from '../../../core/screen.ts';
import { parseTyping } from '../../common/text.ts';
import { effect, fault } from '../faults.ts';
import type { Phone } from '../phone.ts';
import type { Entry } from '../see/list-views.ts';
import type { View } from '../see/parse-dump.ts';
import { contentOf } from '../see/roles.ts';
import type { Snapshot } from '../see/snapshot.ts';
import { aimAt } from './aim.ts';
import { input, tap } from './gestures.ts';
import { hasHelperKeyboard, withHelperKeyboard } from './helper-keyboard.ts';
import { pressKeys } from './keys.ts';
import { textPieces } from './text-pieces.ts';

const MAX_LENGTH = 5000;
/** Long runs of keys get lost or arrive out of order. The second size is for a second try. */
const PIECE_SIZES = [20, 4] as const;
const HELPER_PIECE_SIZE = 400;
/** Text this short has not wrapped, so the End key reaches its end. */
const ONE_LINE = 20;
/** Some dumps leave a password's length out. */
const LONGEST_PASSWORD = 64;
const BEYOND_KEYS = /[^ -~\n]/;

interface Typing {
  text: string;
  enter: boolean;
  viaHelper: boolean;
  append?: boolean;
}

/** A field that has the keyboard. */
interface Focus {
  field: Entry;
  snapshot: Snapshot;
}

/** Decides how text will be sent, or refuses it before anything is touched. */
export async function planTyping(phone: Phone, given: string): Promise<Typing> {
  const { text, enter } = parseTyping(given);
  if (text.length > MAX_LENGTH) throw fault('too-long', { limit: MAX_LENGTH });
  const viaHelper = /[^ -~]/.test(text) && (await hasHelperKeyboard(phone));
  if (!viaHelper && BEYOND_KEYS.test(text)) throw fault('cannot-type');
  return { text, enter, viaHelper };
}

const focusedField = ({ entries }: Snapshot): Entry | undefined =>
  entries.find(({ node, view }) => node.editable && view.flags.has('focused'));

/** Taps and then looks where the keyboard went, so that no other field is ever cleared or typed into. */
async function focusAt(phone: Phone, point: Point, id?: number): Promise<Focus> {
  await tap(phone, point);
  const snapshot = await phone.look(id);
  const [focused, tapped] = [focusedField(snapshot), snapshot.entries.find(({ node }) => id && node.id === id)];
  // A search box often gives way to another on a screen of its own, and some fields never report the focus.
  const field = focused ?? tapped;
  if (!field || (tapped && field !== tapped)) throw fault('no-focus', { other: focused?.node.id });
  return { field, snapshot };
}

export async function focusField(phone: Phone, id: number, snapshot: Snapshot): Promise<Focus> {
  const field = phone.locate(id, snapshot);
  if (!field.node.editable) throw fault('not-a-field', { id });
  if (field === focusedField(snapshot)) return { field, snapshot };
  return focusAt(phone, (await aimAt(phone, id, snapshot)).point, id);
}

async function clear(phone: Phone, field: View): Promise<void> {
  const content = contentOf(field);
  const length = content.length || (field.flags.has('password') && field.hint === undefined ? LONGEST_PASSWORD : 0);
  if (length === 0) return;
  const ahead = content.length > ONE_LINE || content.includes('\n') ? length : 0;
  await pressKeys(phone, 'MOVE_END', ...Array(length).fill('DEL'), ...Array(ahead).fill('FORWARD_DEL'));
}

function moveToEnd(phone: Phone, field: View): Promise<void> {
  const content = contentOf(field);
  // Control+End needs Android 13, and an arrow key would leave the field at its last line.
  const lines = content.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(line.length / ONE_LINE)), 0);
  return pressKeys(phone, ...Array(lines - 1).fill('PAGE_DOWN'), 'MOVE_END');
}

async function enterText(
  phone: Phone,
  field: View | undefined,
  { text, viaHelper, append }: Typing,
  pieceSize: number,
): Promise<void> {
  const prepare = append ? moveToEnd : clear;
  if (viaHelper) {
    return withHelperKeyboard(phone, async (commit) => {
      if (field) await prepare(phone, field);
      for (const piece of textPieces(text, HELPER_PIECE_SIZE)) await commit(piece);
    });
  }
  if (field) await prepare(phone, field);
  for (const piece of textPieces(text, pieceSize)) {
    await (piece === '\n' ? pressKeys(phone, 'ENTER') : input(phone, `text ${escapeArg(piece)}`));
  }
}

function compare(field: View, text: string): 'same' | 'unreadable' | 'formatted' | 'different' {
  const content = contentOf(field);
  if (content === text) return 'same';
  if (field.flags.has('password')) {
    if (!content.includes('•')) return text ? 'unreadable' : 'same';
    return content.length === text.length ? 'same' : 'different';
  }
  return text ? compareTyped(text, content) : 'different';
}

/** Replaces the focused field's content, or adds to it, and reads it back. Enter is pressed only if the text arrived. */
export async function typeInto(phone: Phone, { field, snapshot }: Focus, typing: Typing): Promise<Message[]> {
  const { text } = typing;
  if (text.includes('\n') && !typing.viaHelper && !snapshot.state.enterBreaksLine) {
    throw fault('line-break');
  }
  const { id } = field.node;
  let { view } = field;
  let said: Message | undefined;
  for (const pieceSize of PIECE_SIZES) {
    const before = contentOf(view);
    await enterText(phone, view, typing, pieceSize);
    const after = await phone.tryLook(id);
    const typed = after?.entries.find(({ node }) => node.id === id);
    // Where the hint is not known, what seemed to be there may have been a placeholder.
    const wasEmpty = view.hint === undefined && typed && contentOf(typed.view) === text;
    const verdict = typed ? compare(typed.view, typing.append && !wasEmpty ? before + text : text) : 'unreadable';
    if (verdict === 'unreadable') said = effect('not-read-back');
    if (!after || !typed || verdict === 'same' || verdict === 'unreadable') break;

    view = typed.view;
    // A second try would go into whichever field has the focus now.
    const isLastTry = typing.append || pieceSize === PIECE_SIZES.at(-1) || (focusedField(after) ?? typed) !== typed;
    if (verdict === 'formatted' && (isLastTry || contentOf(view).length > text.length)) {
      said = effect('formatted', { value: contentOf(view) });
      break;
    }
    if (!isLastTry) continue;
    const mayBePlaceholder = text === '' && view.hint === undefined && contentOf(view) === before;
    if (!mayBePlaceholder) throw fault('text-differs', { id, enter: typing.enter });
    said = effect('placeholder', { value: before });
    break;
  }
  if (typing.enter) await pressKeys(phone, 'ENTER');
  return said ? [said] : [];
}

/** Types into what a tap gives the keyboard: a field that then shows in the tree, or else something drawn. */
export async function typeAt(phone: Phone, point: Point, typing: Typing): Promise<Message[]> {
  await phone.unlockedState();
  const before = phone.canSee && phone.shown ? focusedField(phone.shown)?.node.id : undefined;
  await tap(phone, point);
  const snapshot = await phone.tryLook();
  const field = snapshot && focusedField(snapshot);
  if (snapshot && field) {
    if (field.node.id !== before || holds(field.view.bounds, point))
      return typeInto(phone, { field, snapshot }, typing);
    throw new ActionError(message('errors/focus-elsewhere', { id: before }));
  }
  const state = snapshot?.state ?? (await phone.unlockedState());
  if (typing.text.includes('\n') && !typing.viaHelper && !state.enterBreaksLine) {
    throw fault('line-break');
  }
  await enterText(phone, undefined, typing, PIECE_SIZES[0]);
  if (typing.enter) await pressKeys(phone, 'ENTER');
  return [message('effects/typed-at-point')];
}
