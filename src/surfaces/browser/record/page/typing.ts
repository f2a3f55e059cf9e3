import { isEditor } from '../../page/roles.ts';
import type { CallDeed } from '../report.ts';
import { controlOf, newId, page, report, retract, type Sight, sight } from './steps.ts';

const SECRET_FIELDS: Record<string, string> = {
  'one-time-code': 'ONE_TIME_CODE',
  'cc-number': 'CARD_NUMBER',
  'cc-csc': 'CARD_CODE',
};
/** An editor may draw a new line a moment after the key. */
const ENTER_MS = 80;

/** All that goes into one field until something else is done, which makes one `type`. */
interface Typing {
  id: number;
  field: Element;
  /** Until it is first reported. */
  view: Sight | undefined;
  /** Absent for a field that no screen shows, such as the one that a code editor hides under its text. */
  key: number | undefined;
  start: string;
  value: string;
  isEdited: boolean;
  /** What the latest key or paste has added to a field that no screen shows, and the browser may announce again. */
  added?: string | undefined;
  timer?: ReturnType<typeof setTimeout> | undefined;
  /** An Enter that is reported as a key, unless the field turns out to have grown by it. */
  enter?: { id: number; size: number } | undefined;
}

let typing: Typing | undefined;

export const kindOf = (field: Element) => page.readField(field).kind;

/** The field that takes what is typed at this element. */
export function fieldAt(element: Element | null | undefined): Element | undefined {
  if (element?.matches('input, textarea')) return /^(none|readonly)$/.test(kindOf(element)) ? undefined : element;
  return (element as HTMLElement | undefined)?.isContentEditable ? page.closest(element ?? null, isEditor) : undefined;
}

const textOf = (field: Element): string => (isEditor(field) ? page.exactText(field) : page.readField(field).value);

const sizeOf = (field: Element): number => (isEditor(field) ? field.innerHTML : textOf(field)).length;

export const isTypingIn = (element: Element): boolean => typing?.field === element;

/** Whether what a field holds cannot be read, so that its keys are recorded in place of its text. */
export const isBlind = (field: Element): boolean => begin(field).key === undefined;

function secretOf(field: Element): string | undefined {
  const purposes = field.getAttribute('autocomplete')?.split(/\s+/) ?? [];
  const named = Object.entries(SECRET_FIELDS).find(([purpose]) => purposes.includes(purpose));
  return named?.[1] ?? (page.readField(field).isSecret ? 'PASSWORD' : undefined);
}

/** What is added to a text that was there is appended, as that text will be another the next time. */
export function typeDeed(field: Element, key: number, value = textOf(field), start = ''): CallDeed {
  const adds = /^(lines|editor|code)$/.test(kindOf(field)) && start.trim() !== '' && value.startsWith(start);
  const text = (adds ? value.slice(start.length) : value).replace(/\n$/, '\r');
  const keywords = adds ? { append: true } : undefined;
  return { kind: 'call', name: 'type', keys: [key], args: [text], keywords, secret: secretOf(field), adds };
}

function tell(one: Typing): void {
  const { id, field, key, value, start, view } = one;
  one.view = undefined;
  if (key !== undefined) report(typeDeed(field, key, value, start), view, id);
  else if (secretOf(field) || !value) {
    report({ kind: 'gap', text: 'Something was entered in a field that no screen shows.', matters: true }, view, id);
  } else report({ kind: 'call', name: 'write', keys: [], args: [value] }, view, id);
}

function read(one: Typing): void {
  clearTimeout(one.timer);
  one.timer = undefined;
  if (one.key === undefined || !one.field.isConnected) return;
  const value = textOf(one.field);
  if (value === one.value && !(one.view && one.isEdited)) return;
  one.value = value;
  tell(one);
}

function settleEnter(): void {
  const one = typing;
  if (!one?.enter) return;
  const { id, size } = one.enter;
  one.enter = undefined;
  if (one.field.isConnected && sizeOf(one.field) > size) {
    retract(id);
    read(one);
  } else typing = undefined;
}

/** Reports what is still unreported. Whatever is typed after this is another step. */
export function endTyping(): void {
  settleEnter();
  settleTag();
  // What a page makes of a plain field later on is not the person's doing.
  if (typing && (typing.timer || (isEditor(typing.field) && !typing.view))) read(typing);
  typing = undefined;
}

function begin(field: Element): Typing {
  settleEnter();
  if (typing?.field === field) return typing;
  endTyping();
  const view = sight();
  const control = controlOf(view, field);
  const key = control?.element === field ? control.key : undefined;
  const start = key ? textOf(field) : '';
  typing = { id: newId(), field, view, key, start, value: start, isEdited: false };
  return typing;
}

/** The person is about to change a field. The page may do that in the browser's stead, as a mask or an editor does. */
export function willEdit(field: Element, { isSure = false, inserts = '' } = {}): void {
  settleTag();
  const one = begin(field);
  one.isEdited ||= isSure;
  if (one.key === undefined && inserts && !(isSure && inserts === one.added)) {
    one.value += inserts;
    tell(one);
  }
  one.added = isSure ? undefined : inserts;
  clearTimeout(one.timer);
  one.timer = setTimeout(() => afterEdit(one));
}

/** A list of tags takes the text out of its field at a comma, and so what follows is another step. */
const isTaken = ({ field, value }: Typing): boolean => /[,; ]$/.test(value) && textOf(field) === '' && !isEditor(field);

/** On a busy machine, the next key comes before the timer. */
function settleTag(): void {
  if (typing?.timer && isTaken(typing)) afterEdit(typing);
}

function afterEdit(one: Typing): void {
  if (one.key === undefined || !isTaken(one)) {
    read(one);
    return;
  }
  clearTimeout(one.timer);
  const separator = one.value.slice(-1).replace(' ', 'Space');
  one.value = one.value.slice(0, -1);
  tell(one);
  report({ kind: 'call', name: 'press', keys: [one.key], args: [separator] }, sight());
  if (typing === one) typing = undefined;
}

/** The browser has changed a field. A page can make it do so with `execCommand`, which no `beforeinput` announces. */
export function edited(field: Element): void {
  const isBrowsers = /^(picker|range)$/.test(kindOf(field)) || field.matches(':autofill');
  if (!isBrowsers && !(typing?.field === field && typing.timer)) return;
  const one = begin(field);
  one.isEdited = true;
  if (one.key === undefined && isBrowsers) tell(one);
  if (one.enter) return;
  read(one);
  one.timer = setTimeout(() => afterEdit(one));
}

/** Enter where there may be several lines either starts a new one or, as in a chat, sends them. */
export function enterIn(field: Element, keys: string): void {
  const one = begin(field);
  if (one.timer) read(one);
  const view = sight();
  const key = controlOf(view, field)?.key;
  const id = report({ kind: 'call', name: 'press', keys: key ? [key] : [], args: [keys] }, view);
  one.enter = { id, size: sizeOf(field) };
  setTimeout(() => one.enter?.id === id && settleEnter(), ENTER_MS);
}
