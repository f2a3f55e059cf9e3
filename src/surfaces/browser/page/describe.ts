import type { NodeState, ScreenNode } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import { classOf, focusedElement, squeeze, styleOf } from './dom.ts';
import { isWindowed, shownText } from './editor-text.ts';
import { keyboardTarget } from './editors.ts';
import { formTraits } from './forms.ts';
import { CHECKABLE_ROLE, isDisabled, isEditor, isSliderHandle, isTextInput } from './roles.ts';

const MAX_OPTIONS = 25;
const MAX_VALUE = 600;
/** Such an editor's value is only the lines in view, and scrolling is the way to the others. */
const MAX_WINDOWED_VALUE = 2400;
const CHOSEN_CLASS = /(^|[\s_-])(active|selected|checked|current)(\s|$)/;

/** Fields that were once password fields: a "show password" button must not reveal them to a model. */
const passwords = new WeakSet<Element>();

export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const isMasked = styleOf(element).getPropertyValue('-webkit-text-security') !== 'none';
  if (element.type === 'password' || isMasked || /-password/.test(element.autocomplete)) passwords.add(element);
  return passwords.has(element);
}

export function isReadOnly(element: Element): boolean {
  const field = keyboardTarget(element);
  return (isTextInput(field) && field.readOnly) || field.ariaReadOnly === 'true';
}

const takesTyping = (element: Element, role: string | undefined): boolean =>
  isTextInput(element) || isEditor(element) || role === 'slider' || role === 'spinbutton';

export function fieldValue(element: Element): string {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(optionText).join(', ');
  if (isTextInput(element)) return element.value;
  if (element instanceof HTMLInputElement) return [...(element.files ?? [])].map((file) => file.name).join(', ');
  if (isEditor(element)) return shownText(element).text;
  return element.ariaValueText ?? sliderValue(element);
}

/** A slider's number: the one it states, or else the one that is printed in or after it. */
export function sliderValue(element: Element): string {
  if (element.ariaValueNow !== null || !isSliderHandle(element)) return element.ariaValueNow ?? '';
  const texts = [element, element.parentElement?.nextElementSibling].map((one) => squeeze(one?.textContent));
  return texts.find((text) => /^-?\d+(\.\d+)?$/.test(text)) ?? '';
}

export const optionText = (option: HTMLOptionElement): string => squeeze(option.label);

export const choosableOptions = (select: HTMLSelectElement): HTMLOptionElement[] =>
  [...select.options].filter((option) => !option.hidden && !option.closest('option[disabled], optgroup[disabled]'));

/** Menus, pagers and lists of files mark the list item around the current control. */
function tabClass(element: Element): string {
  const parent = element.parentElement;
  if (parent?.localName === 'li') return classOf(parent);
  const item = parent?.parentElement;
  return item?.localName === 'li' && item.querySelector('a, button, input, [tabindex]') === element
    ? classOf(item)
    : '';
}

export const isSelectedRow = (row: Element): boolean =>
  row.ariaSelected
    ? row.ariaSelected === 'true'
    : CHOSEN_CLASS.test(classOf(row)) || /\bhighlight(ed)?\b/.test(classOf(row));

function statesOf(element: Element, role: string): NodeState[] {
  const input = element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) ? element : undefined;
  const checked = input ? String(input.indeterminate ? 'mixed' : input.checked) : element.ariaChecked;
  const details = element.localName === 'summary' ? element.parentElement : null;
  const expanded = details ? String(details.hasAttribute('open')) : element.ariaExpanded;
  const selected = element.ariaSelected ?? element.ariaCurrent;
  const looksChosen =
    !CHECKABLE_ROLE.test(role) && !expanded && !element.ariaPressed && !isTextInput(element) && role !== 'textbox';
  const states: NodeState[] = [];
  if (checked === 'true') states.push('checked');
  if (checked === 'mixed') states.push('mixed');
  if (selected ? selected !== 'false' : looksChosen && CHOSEN_CLASS.test(`${classOf(element)} ${tabClass(element)}`))
    states.push('selected');
  if (element.ariaPressed === 'true') states.push('pressed');
  if (expanded && role !== 'tab') states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  if (isDisabled(element)) states.push('disabled');
  if (isReadOnly(element)) states.push('readonly');
  if (element.hasAttribute('required') || element.ariaRequired === 'true') states.push('required');
  if (element.ariaInvalid === 'true' || element.matches(':user-invalid')) states.push('invalid');
  return states;
}

function submits(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLButtonElement) || !element.form) return false;
  return element.type === 'submit' || element.type === 'image' || isTextInput(element);
}

/** A control's value as a screen has it. One that is not all there ends in an ellipsis. */
export function shownValue(element: Element): { value: string; isPart: boolean } {
  const { text, isPart } = isEditor(element)
    ? shownText(element, MAX_VALUE)
    : { text: fieldValue(element), isPart: false };
  const value = shorten(
    isPart ? `${text}…` : text,
    isEditor(element) && isWindowed(element) ? MAX_WINDOWED_VALUE : MAX_VALUE,
  );
  return { value, isPart: value !== text };
}

/** All about a control but its name. */
export function describe(element: Element, role: string): ScreenNode {
  const states = statesOf(element, role);
  const node: ScreenNode = { role, name: '', states };
  const { value, isPart } = shownValue(element);
  if (isPassword(element)) states.push('password', ...(value ? (['filled'] as const) : []));
  else if (value) node.value = value;
  if (node.value && isPart) states.push('partial');
  if (takesTyping(element, role) && !states.includes('disabled') && !states.includes('readonly')) {
    node.editable = true;
    if (element.localName === 'textarea' || isEditor(element)) states.push('multiline');
    if (keyboardTarget(element) === focusedElement() && document.hasFocus()) states.push('focused');
  }
  if (element instanceof HTMLTextAreaElement && element.scrollHeight > element.clientHeight * 1.2)
    states.push('scrollable');
  if (submits(element)) node.submits = true;
  if (node.submits) Object.assign(node, formTraits(element as HTMLButtonElement));
  if (element instanceof HTMLSelectElement) {
    const options = choosableOptions(element).map(optionText).filter(Boolean);
    node.options = options.slice(0, MAX_OPTIONS).map((option) => shorten(option, 100));
    if (options.length > MAX_OPTIONS) node.moreOptions = options.length - MAX_OPTIONS;
  }
  return node;
}
