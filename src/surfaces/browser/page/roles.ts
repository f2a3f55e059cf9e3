import { classOf, closest, parentOf, styleOf } from './dom.ts';
import { drawnEditor, editContextOf } from './editors.ts';
import { isVisibleSize } from './geometry.ts';

const WIDGET_ROLES = new Set(
  `button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem
   combobox textbox searchbox slider spinbutton`.split(/\s+/),
);

const INPUT_ROLES: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
};

export const CHECKABLE_ROLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
/** Roles whose content is a value, not a name. */
export const FIELD_ROLE = /^(combobox|listbox|textbox|searchbox|slider|spinbutton)$/;

export const explicitRole = (element: Element): string => element.getAttribute('role')?.trim().split(' ')[0] ?? '';

export const isEditor = (element: Element): boolean =>
  isEditableRoot(element) || drawnEditor(element) !== undefined || editContextOf(element) !== undefined;

const isEditableRoot = (element: Element): boolean =>
  element instanceof HTMLElement &&
  (element.hasAttribute('contenteditable') || element === document.body) &&
  element.isContentEditable &&
  (element === document.body || !element.parentElement?.isContentEditable);

export const isTextInput = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLTextAreaElement ||
  (element instanceof HTMLInputElement && !/^(button|checkbox|radio)$/.test(INPUT_ROLES[element.type] ?? ''));

/** The role of an element that is a control by its markup. */
export function widgetRole(element: Element, tag = element.localName): string | undefined {
  const explicit = explicitRole(element);
  if (WIDGET_ROLES.has(explicit)) return explicit;
  if (tag === 'a') return element.hasAttribute('href') ? 'link' : undefined;
  if (tag === 'button' || tag === 'summary') return 'button';
  if (tag === 'textarea') return 'textbox';
  if (tag === 'input') return INPUT_ROLES[(element as HTMLInputElement).type] ?? 'textbox';
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (tag === 'video' || tag === 'audio') return element.hasAttribute('controls') ? 'button' : undefined;
  return isEditor(element) ? 'textbox' : undefined;
}

function isDrawn(element: Element): boolean {
  const box = element.getBoundingClientRect();
  return (
    isVisibleSize(box) &&
    box.right + scrollX > 0 &&
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    styleOf(element).clip === 'auto'
  );
}

/** The checkbox, radio or file input that this label is drawn in place of. */
export function inputBehind(label: Element): HTMLInputElement | undefined {
  const input = label instanceof HTMLLabelElement ? label.control : null;
  if (!(input instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(input.type)) return undefined;
  return !isDrawn(input) && labelInPlaceOf(input) === label ? input : undefined;
}

export function labelInPlaceOf(input: HTMLInputElement): Element | undefined {
  const drawn = [...(input.labels ?? [])].filter(isDrawn);
  return drawn.find((label) => label.textContent?.trim()) ?? drawn[0];
}

export const isDisabled = (element: Element): boolean =>
  element.matches(':disabled') || element.closest('[aria-disabled=true]') !== null;

export const isDraggable = (element: Element, cursor: string): boolean =>
  element.getAttribute('draggable') === 'true' ||
  /^(move|grab|all-scroll)$/.test(cursor) ||
  /\b(ui-draggable-handle|ui-sortable-handle)\b/.test(classOf(element));

/** The knob of a slider that the page draws without saying so. */
export const isSliderHandle = (element: Element): boolean =>
  element.hasAttribute('tabindex') && /slider\S*(handle|thumb)/i.test(classOf(element));

const isAlike = (a: Element, b: Element | null): boolean =>
  b !== null && a.localName === b.localName && a.classList[0] === b.classList[0];

/** One of a list's items, by its markup or because it has a twin beside it. */
export const isRepeated = (element: Element): boolean =>
  /^(li|tr)$/.test(element.localName) ||
  /^(row|option|listitem|treeitem)$/.test(explicitRole(element)) ||
  isAlike(element, element.nextElementSibling) ||
  isAlike(element, element.previousElementSibling);

/** The table row or list item, with some text, that a control belongs to. */
export function itemOf(control: Element): Element | undefined {
  // The text beside a knob is its value, which changes as it moves.
  if (isSliderHandle(control)) return undefined;
  const row = control.closest('tr, [role=row]');
  if (row) return row;
  let levels = 6;
  const item = closest(control, (element) => {
    if (--levels < 0 || parentOf(element) === document.documentElement) return true;
    // A row of buttons is not a list: they belong to whatever holds them.
    if (element === control && !/^(li|div)$/.test(element.localName)) return false;
    return isRepeated(element) && textBeside(element, control);
  });
  return item && levels >= 0 && item !== document.body ? item : undefined;
}

const textBeside = (item: Element, control: Element): boolean =>
  item === control || item.localName === 'li' || (item.textContent?.length ?? 0) > (control.textContent?.length ?? 0);
