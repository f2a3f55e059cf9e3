import { focusedField, type Span, selectedSpan, takesText } from './caret.ts';
import {
  choosableOptions,
  fieldValue,
  isPassword,
  isReadOnly,
  optionText,
  shownValue,
  sliderValue,
} from './describe.ts';
import { editorText, isCodeEditor, isWindowed } from './editor-text.ts';
import { editContextOf } from './editors.ts';
import { isEditor, isSliderHandle, isTextInput, widgetRole } from './roles.ts';

export interface Field {
  /** `picker`: a native date, time or colour field. `stepper`: a slider drawn by the page. */
  kind: 'line' | 'lines' | 'editor' | 'code' | 'picker' | 'range' | 'stepper' | 'select' | 'readonly' | 'none';
  type: string;
  /** Exact, unless `isWindowed`. */
  value: string;
  /** The page holds only the lines in view, or draws them in its own way. */
  isWindowed: boolean;
  /** What a screen shows of the value, where that is only a part. */
  part: string | undefined;
  selected: Span | undefined;
  maxLength: number | undefined;
  isSecret: boolean;
  hasFocus: boolean;
}

const secrets = new WeakSet<Element>();

export function markSecret(element: Element, holdsSecret: boolean): void {
  if (holdsSecret) secrets.add(element);
  else secrets.delete(element);
}

/** Nothing of such a field's text may be quoted: a piece of a secret would not be recognised and hidden. */
export const isSecret = (element: Element): boolean => isPassword(element) || secrets.has(element);

function kindOf(element: Element): Field['kind'] {
  if (element instanceof HTMLSelectElement) return 'select';
  if (isReadOnly(element)) return 'readonly';
  if (isEditor(element)) return isCodeEditor(element) ? 'code' : 'editor';
  if (isSliderHandle(element)) return 'stepper';
  if (!isTextInput(element)) return /^(slider|spinbutton)$/.test(widgetRole(element) ?? '') ? 'stepper' : 'none';
  if (element.type === 'textarea') return 'lines';
  if (element.type === 'range') return 'range';
  return /^(date|time|month|week|datetime-local|color)$/.test(element.type) ? 'picker' : 'line';
}

function wholeValue(element: Element): string {
  const isInPage = isEditor(element) && !isWindowed(element) && !editContextOf(element);
  return isInPage ? editorText(element).text : fieldValue(element);
}

export function readField(element: Element): Field {
  const kind = kindOf(element);
  const hasFocus = focusedField() === element;
  const shown = shownValue(element);
  return {
    kind,
    type: element.getAttribute('type')?.toLowerCase() ?? '',
    value: kind === 'stepper' ? sliderValue(element) : wholeValue(element),
    isWindowed: isEditor(element) && isWindowed(element),
    part: shown.isPart ? shown.value.slice(0, -1) : undefined,
    selected: hasFocus && takesText(element) ? selectedSpan(element) : undefined,
    maxLength: isTextInput(element) && element.maxLength >= 0 ? element.maxLength : undefined,
    isSecret: isSecret(element),
    hasFocus,
  };
}

/** All of a field's text that is in the page, line for line. */
export const exactText = (element: Element): string => (isPassword(element) ? '' : wholeValue(element));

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
