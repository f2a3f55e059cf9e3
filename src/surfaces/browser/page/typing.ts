import { keepListening } from '../hooks/channel.ts';
import { focusedField, type Span, select, takesText } from './caret.ts';
import { closest, elementAt, nextFrame, parentOf, renderedText } from './dom.ts';
import { drawnEditor, keyboardTarget } from './editors.ts';
import { exactText, type Field, markSecret, readField } from './fields.ts';
import { type Box, boxOf, centreOf } from './geometry.ts';
import { isEditor, isTextInput } from './roles.ts';

/** The field that a call is typing in. A key would not do, as the page may replace the element meanwhile. */
interface Typing {
  element: Element;
  box: Box;
  holdsSecret: boolean;
  /** What it held at its latest input event, before the page's own code had a say. */
  reached?: string;
  /** The other fields that the page has passed keys on to. */
  others: Set<Element>;
  /** The text around it before anything was typed. */
  surroundings: string;
  /** The editors that were there before, if the field is one. */
  editors: Set<Element> | undefined;
}

export interface Typed extends Field {
  reached: string | undefined;
  /** The values of the fields that the page has passed keys on to, as it does with a box for each digit. */
  others: string[];
  /** The text around the field, if that has changed: a list of tags shows there what it took. */
  surroundings: string;
}

const LEVELS_AROUND = 4;
const GUARD_MS = 5000;

let typing: Typing | undefined;
let guardedUntil = 0;

/** Should the field lose the focus, the rest of the text must not reach the page as keyboard shortcuts. */
function onKey(event: Event): void {
  if (performance.now() > guardedUntil || !event.isTrusted || focusedField()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onInput(): void {
  const field = typing && performance.now() < guardedUntil ? focusedField() : undefined;
  if (!typing || !field || !isTextInput(field)) return;
  if (field === followed()) typing.reached = field.value;
  else typing.others.add(field);
}

keepListening(() => {
  for (const type of ['keydown', 'keypress', 'keyup']) addEventListener(type, onKey, true);
  addEventListener('input', onInput, true);
});

export function endKeyGuard(): void {
  guardedUntil = 0;
}

function textAround(element: Element): string {
  let levels = LEVELS_AROUND;
  const around = closest(element, (one) => levels-- === 0 || parentOf(one) === document.documentElement);
  return renderedText(around ?? null).slice(0, 20_000);
}

const allEditors = (): Element[] => [...document.querySelectorAll('[contenteditable]')].filter(isEditor);

const attributesOf = (element: Element): string =>
  ['type', 'name', 'aria-label', 'placeholder'].map((name) => element.getAttribute(name)).join();

/** The field, or the one that the page has put in its place. With `orFocused`, any that it has given the keyboard. */
function followed(orFocused = false): Element | undefined {
  if (!typing) return undefined;
  const { element, box } = typing;
  if (element.checkVisibility()) return element;
  const inPlace = closest(elementAt(centreOf(box)), takesText);
  const name = element.getAttribute('name');
  const named = name ? [...document.getElementsByName(name)].filter((one) => one.checkVisibility()) : [];
  const heir = [
    element.id ? document.getElementById(element.id) : undefined,
    named.length === 1 ? named[0] : undefined,
    inPlace && attributesOf(inPlace) === attributesOf(element) ? inPlace : undefined,
    orFocused ? focusedField() : undefined,
  ].find((one) => takesText(one) && one.checkVisibility());
  if (!heir) return undefined;
  typing.element = heir;
  if (typing.holdsSecret) markSecret(heir, true);
  return heir;
}

/** Makes this the field that the other functions here work on. `holdsSecret` is absent if that stays as it is. */
export function takeField(element: Element, holdsSecret?: boolean): Field {
  if (holdsSecret !== undefined) markSecret(element, holdsSecret);
  const field = readField(element);
  typing = {
    element,
    box: boxOf(element),
    holdsSecret: field.isSecret,
    others: new Set(),
    surroundings: textAround(element),
    editors: field.kind === 'editor' ? new Set(allEditors()) : undefined,
  };
  return field;
}

export function takeFocusedField(): Field | undefined {
  const field = focusedField();
  return field && takeField(field);
}

/** Gives the field the keyboard, and selects in it. `isSelected` is false if that takes keys. */
export function focusField(where?: Span | 'all' | 'end'): (Field & { isSelected: boolean }) | undefined {
  const element = followed(true);
  if (!typing || !element) return undefined;
  typing.box = boxOf(element);
  if (focusedField() !== element) keyboardTarget(element).focus({ preventScroll: true });
  const isSelected = !where || select(element, where);
  guardedUntil = performance.now() + GUARD_MS;
  return { ...readField(element), isSelected };
}

/** What the field holds now. Undefined if it has gone. */
export function readTyped(): Typed | undefined {
  const element = followed();
  if (!typing || !element) return undefined;
  const surroundings = textAround(element);
  return {
    ...readField(element),
    reached: typing.reached,
    others: [...typing.others].map((other) => (other as HTMLInputElement).value),
    surroundings: surroundings === typing.surroundings ? '' : surroundings,
  };
}

/** Where each block is an editor of its own: the field's text with that of the blocks that the page has made since. */
export function readBlocks(): string | undefined {
  const { element, editors } = typing ?? {};
  const blocks = editors ? allEditors().filter((one) => one === element || (!editors.has(one) && exactText(one))) : [];
  return blocks.some((one) => one !== element) ? blocks.map(exactText).join('\n') : undefined;
}

/** Sends a clipboard event that carries its own data, so the real clipboard is neither read nor written. */
function sendClipboardEvent(type: 'copy' | 'paste', field: Element, clipboardData: DataTransfer) {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  let isStopped = true;
  const notePassed = () => (isStopped = false);
  addEventListener(type, notePassed);
  keyboardTarget(field).dispatchEvent(event);
  removeEventListener(type, notePassed);
  return { isTaken: event.defaultPrevented, isStopped };
}

/** Offers text to an editor as a paste, which none takes for Enter. Returns whether it has taken it. */
export async function paste(text: string): Promise<boolean> {
  const field = followed();
  if (!field) return false;
  const data = new DataTransfer();
  data.setData('text/plain', text);
  const before = exactText(field);
  const { isTaken, isStopped } = sendClipboardEvent('paste', field, data);
  if (isTaken || (isStopped && drawnEditor(field))) return true;
  await nextFrame();
  return exactText(field).length > before.length;
}

/** What an editor would copy now. Undefined if it leaves copying to the browser. */
export function copySelection(field = followed()): string | undefined {
  if (!field) return undefined;
  const data = new DataTransfer();
  const { isTaken } = sendClipboardEvent('copy', field, data);
  const hidden = drawnEditor(field)?.field;
  // Some put the text into their hidden field instead, for the browser to copy from there.
  const inField =
    hidden && isTextInput(hidden) ? hidden.value.slice(hidden.selectionStart ?? 0, hidden.selectionEnd ?? 0) : '';
  return (data.getData('text/plain') || inField || (isTaken ? '' : undefined))?.replace(/\r\n?/g, '\n');
}
