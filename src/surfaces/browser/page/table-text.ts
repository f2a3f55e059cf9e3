import { childrenOf, classOf, squeeze, styleOf } from './dom.ts';

/** A run of text, and the kind of element that it stands in. */
export interface Piece {
  text: string;
  kind: string;
}

const isShown = (element: Element): boolean =>
  element.checkVisibility({ visibilityProperty: true }) || styleOf(element).display === 'contents';

export const shownChildren = (element: Element): Element[] =>
  childrenOf(element)
    .filter((child) => child instanceof Element)
    .flatMap((child) => (child instanceof HTMLSlotElement ? shownChildren(child) : isShown(child) ? [child] : []));

export const kindOf = (element: Element): string => `${element.localName}.${classOf(element).trim().split(/\s/)[0]}`;

function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) return undefined;
  if (element.type === 'checkbox' || element.type === 'radio') return String(element.checked);
  return element.type === 'password' ? '' : element.value;
}

/** The text that an element shows, split where blocks meet; if `finely`, also between spans with no text around. */
export function piecesOf(root: Element, finely: boolean): Piece[] {
  const pieces: Piece[] = [];
  let open: Piece | undefined;
  const add = (text: string, holder: Element) => {
    if (!open) {
      open = { text: '', kind: kindOf(holder) };
      pieces.push(open);
    }
    open.text += text;
  };
  const visit = (element: Element): void => {
    const value = fieldValue(element);
    if (value !== undefined) add(` ${value} `, element);
    const children = value === undefined ? childrenOf(element) : [];
    const splits = finely && !children.some((child) => child instanceof Text && child.data.trim());
    for (const child of children) {
      if (child instanceof Text) add(child.data, element);
      else if (child instanceof Element && isShown(child)) {
        const breaks = splits || child.localName === 'br' || !/^(inline|contents)/.test(styleOf(child).display);
        if (breaks) open = undefined;
        visit(child);
        if (breaks) open = undefined;
      }
    }
  };
  visit(root);
  return pieces.map(({ text, kind }) => ({ text: squeeze(text), kind })).filter(({ text }) => text);
}

/** A cell that holds only a picture is told by the picture's name. */
export function textOf(element: Element): string {
  const text = piecesOf(element, false).map((piece) => piece.text);
  return text.join(' ') || squeeze(element.querySelector('img')?.alt);
}
