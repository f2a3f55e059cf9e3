import { closest, squeeze, styleOf } from './dom.ts';
import { heightOf, widthOf } from './geometry.ts';

/** An editor that draws its own text, and takes keys through a field that nobody sees. */
interface DrawnEditor {
  field: HTMLElement;
  /** Where the text is drawn: the part over which the pointer is a text cursor. */
  sheet: Element;
}

interface EditContext {
  text: string;
  selectionStart: number;
  selectionEnd: number;
  updateSelection(start: number, end: number): void;
}

const MAX_FIELDS = 200;
const MAX_LEVELS_UP = 3;
const MAX_LEVELS_TO_FIELD = 8;
const MAX_PARTS = 150;
const SPECK = 4;

const drawnEditors = new WeakMap<Element, DrawnEditor>();

export const drawnEditor = (box: Element): DrawnEditor | undefined => drawnEditors.get(box);

export const editContextOf = (element: Element): EditContext | undefined =>
  (element as { editContext?: EditContext | null }).editContext ?? undefined;

/** The element that has the focus while a person types in this control. */
export const keyboardTarget = (element: Element): HTMLElement =>
  drawnEditor(element)?.field ?? (element as HTMLElement);

/** The drawn editor that this field takes keys for. */
export const editorAround = (field: Element): Element | undefined =>
  closest(field, (box) => drawnEditor(box)?.field === field);

function isSpeck(element: Element): boolean {
  const box = element.getBoundingClientRect();
  return Math.min(widthOf(box), heightOf(box)) <= SPECK;
}

function isHiddenField(field: Element): boolean {
  if (field.localName !== 'textarea' && !editContextOf(field)) return false;
  const { position, opacity, zIndex } = styleOf(field);
  if (!/absolute|fixed/.test(position) || field.ariaHidden === 'true') return false;
  if (!field.checkVisibility({ visibilityProperty: true })) return false;
  const wrapper = field.parentElement;
  const isClipped = wrapper !== null && styleOf(wrapper).overflow !== 'visible' && isSpeck(wrapper);
  return isSpeck(field) || Number(opacity) < 0.05 || Number(zIndex) < 0 || isClipped;
}

function sheetIn(box: Element): Element | undefined {
  const parts = [box];
  for (const part of parts) {
    if (part.matches('input, textarea, [contenteditable]')) continue;
    if (styleOf(part).cursor === 'text' && !isSpeck(part)) return part;
    if (parts.length < MAX_PARTS) parts.push(...[...part.children].slice(0, 20));
  }
  return undefined;
}

/** Notes the drawn editors of a document or shadow root, so that each counts as one text box. */
export function findEditors(root: Document | ShadowRoot): void {
  for (const field of [...root.querySelectorAll<HTMLElement>('textarea, [role=textbox]')].slice(0, MAX_FIELDS)) {
    if (!isHiddenField(field)) continue;
    let box = field.parentElement;
    for (let up = 0; box && box !== document.body && up < MAX_LEVELS_UP; up++, box = box.parentElement) {
      if (isSpeck(box)) continue;
      const sheet = sheetIn(box);
      if (sheet) drawnEditors.set(box, { field, sheet });
      break;
    }
  }
}

/** The parts of a drawn editor that have fields of their own, such as a search bar. */
export function panelsOf(box: Element): Element[] {
  const editor = drawnEditor(box);
  if (!editor) return [];
  const isPanel = (part: Element) => !part.contains(editor.field) && !part.contains(editor.sheet);
  return [...box.children].filter((part) => isPanel(part) && part.querySelector('input, textarea'));
}

/** The form's own field, which an editor hides and stands in for. It may be outside the editor's frame. */
function replacedField(editor: Element): HTMLTextAreaElement | undefined {
  let box: Element | null = editor === document.body ? frameElement : editor;
  for (let up = 0; box && up < MAX_LEVELS_TO_FIELD; up++, box = box.parentElement) {
    const before = box.previousElementSibling;
    if (before?.localName === 'textarea' && !before.checkVisibility({ visibilityProperty: true }))
      return before as HTMLTextAreaElement;
  }
  return undefined;
}

/** An editor's label, where another element carries it. What the editor calls itself tells less than its form does. */
export function editorName(editor: Element, nameOf: (field: Element) => string): string {
  const drawn = drawnEditor(editor);
  if (!drawn && !(editor as HTMLElement).isContentEditable) return '';
  const replaced = replacedField(editor);
  const label = squeeze(replaced?.labels[0]?.textContent) || squeeze(replaced?.ariaLabel);
  // Some add the caret's place to the name, which would then change with every key.
  return label || (drawn ? nameOf(drawn.field).replace(/,? *\b(cursor|caret)\b[^,]*\d$/i, '') : '');
}
