import { closest, focusedElement, styleOf } from './dom.ts';
import { editorText, isWindowed, type Piece } from './editor-text.ts';
import { editContextOf, editorAround } from './editors.ts';
import { isEditor, isTextInput } from './roles.ts';

/** A stretch of a field's text, by offsets. A caret is one of no length. */
export type Span = [start: number, end: number];

export const takesText = (element: Element | null | undefined): element is Element =>
  Boolean(element && (isTextInput(element) || isEditor(element)));

/** The field or editor that has the keyboard, if that is in this document. */
export function focusedField(): Element | undefined {
  const focused = document.hasFocus() ? focusedElement() : null;
  const field = focused && (editorAround(focused) ?? (takesText(focused) ? focused : closest(focused, isEditor)));
  return field ?? undefined;
}

function selectionIn(editor: Element): Selection | null {
  return (editor.getRootNode() as { getSelection?(): Selection | null }).getSelection?.() ?? getSelection();
}

function offsetOf(pieces: Piece[], node: Node, offset: number): number {
  const range = document.createRange();
  range.setStart(node, offset);
  const own = pieces.findLast((piece) => piece.node === node && piece.offset <= offset && node instanceof Text);
  if (own) return own.start + Math.min(own.length, offset - own.offset);
  const next = pieces.find((piece) => range.comparePoint(piece.node, piece.offset) >= 0);
  const last = next ? pieces[pieces.indexOf(next) - 1] : pieces.at(-1);
  // A point between two nodes belongs to the line that it stands in.
  const endsLine = last && node.contains(last.node) && !(next && node.contains(next.node));
  return next && !endsLine ? next.start : (last?.start ?? 0) + (last?.length ?? 0);
}

/** What is selected in a field, where the page tells that. */
export function selectedSpan(field: Element): Span | undefined {
  if (isTextInput(field))
    return field.selectionStart === null ? undefined : [field.selectionStart, field.selectionEnd ?? 0];
  const context = editContextOf(field);
  if (context)
    return [
      Math.min(context.selectionStart, context.selectionEnd),
      Math.max(context.selectionStart, context.selectionEnd),
    ];
  const selection = selectionIn(field);
  const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
  if (isWindowed(field) || !range || !field.contains(range.commonAncestorContainer)) return undefined;
  const { pieces } = editorText(field);
  return [
    offsetOf(pieces, range.startContainer, range.startOffset),
    offsetOf(pieces, range.endContainer, range.endOffset),
  ];
}

/** Where two pieces meet, a selection starts in the later and ends in the earlier, so that it takes in neither's neighbour. */
function pointAt(pieces: Piece[], offset: number, isStart: boolean): [Node, number] | undefined {
  const holds = ({ start, length }: Piece) => start <= offset && offset <= start + length;
  const piece = isStart ? pieces.findLast(holds) : pieces.find(holds);
  return piece && [piece.node, piece.offset + offset - piece.start];
}

/** After all that an editor holds, which may end in a picture. */
function endOf(element: Element): [Node, number] {
  const isContent = (node: Node) =>
    node instanceof Element
      ? styleOf(node).display !== 'none' && styleOf(node).position !== 'absolute'
      : node instanceof Text && /[^\n\t ]|^ $/.test(node.data);
  const children = [...element.childNodes];
  const index = children.findLastIndex(isContent);
  const last = children[index];
  if (last instanceof Text) return [last, last.length];
  if (last instanceof HTMLElement && last.isContentEditable && last.firstChild) return endOf(last);
  return [element, last instanceof HTMLBRElement ? index : index + 1];
}

/** Selects in a field that has the focus. Returns false if that can be done only with keys. */
export function select(field: Element, where: Span | 'all' | 'end'): boolean {
  if (isTextInput(field)) {
    if (where === 'all') field.select();
    else if (field.selectionStart === null) return false;
    else field.setSelectionRange(...(where === 'end' ? ([field.value.length, field.value.length] as Span) : where));
    return true;
  }
  if (isWindowed(field)) return false;
  const selection = selectionIn(field);
  if (where === 'all') selection?.selectAllChildren(field);
  else if (where === 'end') selection?.collapse(...endOf(field));
  else {
    const { pieces } = editorText(field);
    const end = pointAt(pieces, where[1], false) ?? endOf(field);
    const start = where[0] === where[1] ? end : (pointAt(pieces, where[0], true) ?? end);
    selection?.setBaseAndExtent(...start, ...end);
  }
  const context = editContextOf(field);
  const length = context?.text.length ?? 0;
  context?.updateSelection(...(typeof where === 'string' ? ([where === 'all' ? 0 : length, length] as Span) : where));
  return true;
}
