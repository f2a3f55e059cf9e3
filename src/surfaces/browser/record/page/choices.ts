import type { CallDeed, Deed } from '../report.ts';
import { controlOf, newId, report, send, sight } from './steps.ts';
import { endTyping, fieldAt, isTypingIn, typeDeed } from './typing.ts';

/** The files of each upload, by its step, for Node to ask where they are. */
export const files = new Map<number, File[]>();

/** What each control held when it was last reported or reached. One change comes as two events. */
const held = new WeakMap<Element, unknown[]>();

const isFileInput = (element: Element): element is HTMLInputElement => element.matches('input[type=file]');

export const isChooser = (element: Element): boolean => element instanceof HTMLSelectElement || isFileInput(element);

function contentOf(element: Element): unknown[] {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions];
  return isFileInput(element) ? [...(element.files ?? [])] : [(element as HTMLInputElement).value];
}

/** A list of several choices is told of by what has changed in it. */
export function noteChoices(element: Element): void {
  const list = element.closest('select[multiple]');
  if (list) held.set(list, contentOf(list));
}

function selectDeeds(list: HTMLSelectElement, key: number, before: unknown[] | undefined): CallDeed[] {
  const was = (option: HTMLOptionElement) => before?.includes(option) ?? option.defaultSelected;
  return [...list.options]
    .filter((option) => (list.multiple ? option.selected !== was(option) : option.selected))
    .map(({ label }) => ({ kind: 'call', name: 'select', keys: [key], args: [label.trim()], adds: list.multiple }));
}

function deedsOf(element: Element, key: number | undefined, before: unknown[] | undefined): Deed[] {
  if (isFileInput(element)) {
    const names = [...(element.files ?? [])].map(({ name }) => name);
    return names.length > 0 ? [{ kind: 'call', name: 'upload', keys: key ? [key] : [], args: [names] }] : [];
  }
  if (!key) return [{ kind: 'gap', text: 'A field that no screen shows was changed.', matters: true }];
  return element instanceof HTMLSelectElement ? selectDeeds(element, key, before) : [typeDeed(element, key)];
}

function changesOf(element: Element) {
  const [before, now] = [held.get(element), contentOf(element)];
  if (before?.length === now.length && now.every((one, index) => one === before[index])) return [];
  held.set(element, now);
  const view = sight();
  return deedsOf(element, controlOf(view, element)?.key, before).map((deed) => {
    const id = newId();
    if (isFileInput(element)) files.set(id, now as File[]);
    return { id, deed, view };
  });
}

/** A person has picked from a list, or chosen files. */
export function onChoice(element: Element): void {
  endTyping();
  if (element.matches('select:not([multiple])')) held.delete(element);
  for (const { id, deed, view } of changesOf(element)) report(deed, view, id);
}

/**
 * A script has changed a field. A password manager or a testing tool does so for the person, and the page does so for
 * itself. Only Node can tell them apart, from the stack that comes with a message to the console.
 */
export function onScriptedChange(element: Element): void {
  const isField = isChooser(element) || (element.matches('input, textarea') && fieldAt(element));
  if (!isField || isTypingIn(element) || !(isFileInput(element) || element.checkVisibility())) return;
  for (const { id, deed, view } of changesOf(element)) {
    console.debug(id);
    send({ id, deed, seen: view.seen, isScripted: true });
  }
}
