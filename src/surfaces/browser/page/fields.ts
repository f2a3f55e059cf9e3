import { choosableOptions, fieldValue, isPassword, isReadOnly, optionText, sliderValue } from './describe.ts';
import { encloses, focusedElement, renderedText, styleOf } from './dom.ts';
import { isEditor, isSliderHandle, isTextInput, widgetRole } from './roles.ts';

export interface Field {
  /** `picker`: a native date, time or colour field. `stepper`: a slider drawn by the page. */
  kind: 'line' | 'lines' | 'editor' | 'picker' | 'range' | 'stepper' | 'select' | 'readonly' | 'none';
  type: string;
  value: string;
  isSecret: boolean;
  hasFocus: boolean;
}

function kindOf(element: Element): Field['kind'] {
  if (element instanceof HTMLSelectElement) return 'select';
  if (isReadOnly(element)) return 'readonly';
  if (isEditor(element)) return 'editor';
  if (isSliderHandle(element)) return 'stepper';
  if (!isTextInput(element)) return /^(slider|spinbutton)$/.test(widgetRole(element) ?? '') ? 'stepper' : 'none';
  if (element.type === 'textarea') return 'lines';
  if (element.type === 'range') return 'range';
  return /^(date|time|month|week|datetime-local|color)$/.test(element.type) ? 'picker' : 'line';
}

export function readField(element: Element): Field {
  const kind = kindOf(element);
  const focused = focusedElement();
  return {
    kind,
    type: element.getAttribute('type')?.toLowerCase() ?? '',
    value: kind === 'stepper' ? sliderValue(element) : fieldValue(element),
    isSecret: isPassword(element),
    hasFocus: focused !== null && encloses(element, focused),
  };
}

/** A field's whole text, line for line. */
export function exactText(element: Element): string {
  if (isPassword(element)) return '';
  if (!isEditor(element)) return fieldValue(element);
  // Laid-out text puts an empty line between paragraphs, which is not in the editor.
  const blocks = [...element.childNodes];
  const areBlocks = blocks.every((node) => node instanceof Element && styleOf(node).display === 'block');
  const lines = areBlocks ? [...element.children] : [element];
  return lines
    .map((line) => renderedText(line).replace(/\n$/, ''))
    .join('\n')
    .replace(/\u00a0/g, ' ');
}

/** Focuses a field and selects all that it holds. */
export function selectContent(element: Element): Field {
  (element as HTMLElement).focus({ preventScroll: true });
  if (isTextInput(element)) element.select();
  else if (isEditor(element)) getSelection()?.selectAllChildren(element);
  return readField(element);
}

function announce(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/** Sets a field whose picker the browser draws outside the page. Returns whether it took the value. */
export function pickValue(element: Element, value: string): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  const trial = document.createElement('input');
  trial.type = element.type;
  trial.value = value;
  if (value && (element.type === 'color' ? trial.value !== value.toLowerCase() : !trial.value)) return false;
  element.focus({ preventScroll: true });
  element.value = value;
  announce(element);
  return true;
}

/** Puts a native slider one step from `value`, and names the key that makes the last step as a person would. */
export function approachValue(element: Element, value: number): string | undefined {
  if (!(element instanceof HTMLInputElement)) return undefined;
  element.focus({ preventScroll: true });
  element.value = String(value);
  const wanted = element.value;
  if (element.step === 'any') return void announce(element);
  element.stepDown();
  if (element.value !== wanted) return 'ArrowUp';
  element.stepUp();
  return 'ArrowDown';
}

/** Picks an option of a native list. If there is no such one, returns those that come closest. */
export function chooseOption(select: Element, wanted: string): { options: string[] } | undefined {
  if (!(select instanceof HTMLSelectElement)) return { options: [] };
  const options = choosableOptions(select);
  const plain = wanted.trim().replace(/…$/, '').toLowerCase();
  const partial = options.filter((option) => optionText(option).toLowerCase().includes(plain));
  const option =
    options.find((one) => optionText(one) === wanted) ??
    options.find((one) => optionText(one).toLowerCase() === plain) ??
    options.find((one) => one.value === wanted) ??
    (partial.length === 1 && wanted.endsWith('…') ? partial[0] : undefined);
  if (!option) return { options: (partial.length ? partial : options).slice(0, 25).map(optionText) };
  select.focus({ preventScroll: true });
  option.selected = select.multiple ? !option.selected : true;
  announce(select);
  return undefined;
}
