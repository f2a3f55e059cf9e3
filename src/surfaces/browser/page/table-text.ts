import { childrenOf, classOf, hasWords, squeeze, styleOf } from './dom.ts';
import { isVisibleSize } from './geometry.ts';
import { iconMeaning } from './names.ts';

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

const TICK_BOX = 'input[type=checkbox], input[type=radio], [role=checkbox], [role=switch]';
/** Further from its row than this many pixels, a thing has been put out of sight. */
const FAR_OFF = 2000;

export const hasTickBox = (cell: Element): boolean => cell.querySelector(TICK_BOX) !== null;

function fieldValue(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(({ label }) => label).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (!(element instanceof HTMLInputElement)) {
    return element.matches(TICK_BOX) && !element.querySelector('input')
      ? String(element.ariaChecked === 'true')
      : undefined;
  }
  if (element.matches(TICK_BOX)) return String(element.checked);
  return element.type === 'password' ? '' : element.value;
}

/** Whether all text in it that `matters` is the name of a control. */
export const hasOnlyControls = (element: Element, matters = hasWords): boolean =>
  element.matches('a, button, select, [role=button], [role=tooltip]') ||
  childrenOf(element).every((child) =>
    child instanceof Element ? hasOnlyControls(child, matters) : !(child instanceof Text && matters(child.data)),
  );

/** It is laid out, but only a screen reader or a pointer that rests on its row meets it. */
function isConcealed(element: Element, root: Element): boolean {
  const { position, overflowX, clip, clipPath, opacity, display } = styleOf(element);
  // Content that fades in as it is scrolled to is transparent too.
  if (opacity === '0' && hasOnlyControls(element)) return true;
  if (/^(inset\((50|100)%|circle\(0)/.test(clipPath)) return true;
  if (/absolute|fixed/.test(position) && /^rect\(([01]px,? ?){4}\)/.test(clip)) return true;
  const clips = overflowX !== 'visible' && !/^(inline|contents)$/.test(display);
  if (!clips && position === 'static') return false;
  const [box, home] = [element.getBoundingClientRect(), root.getBoundingClientRect()];
  const isFar = Math.max(home.left - box.right, box.left - home.right, home.top - box.bottom) > FAR_OFF;
  return isFar || (clips && !isVisibleSize(box));
}

function drawsText(element: Element): boolean {
  const { fontSize, textIndent } = styleOf(element);
  return fontSize !== '0px' && !(Number.parseFloat(textIndent) < -900);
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
  const visit = (element: Element, isSeen: boolean): void => {
    const value = fieldValue(element);
    // A tick box is often concealed behind a drawing of it.
    if (value !== undefined && (isSeen || element.matches(TICK_BOX))) add(` ${value} `, element);
    const children = value === undefined ? childrenOf(element) : [];
    const splits = finely && !children.some((child) => child instanceof Text && child.data.trim());
    for (const child of children) {
      if (child instanceof Text && isSeen && drawsText(element)) add(child.data, element);
      else if (child instanceof Element && isShown(child)) {
        const isChildSeen = isSeen && !isConcealed(child, root);
        const isApart = splits || child.localName === 'br' || !/^(inline|contents)/.test(styleOf(child).display);
        if (isApart && isChildSeen) open = undefined;
        visit(child, isChildSeen);
        if (isApart && isChildSeen) open = undefined;
      }
    }
  };
  visit(root, true);
  return pieces.map(({ text, kind }) => ({ text: squeeze(text), kind })).filter(({ text }) => text);
}

/** A cell that holds only a picture is told by the picture's name. */
export function textOf(element: Element): string {
  const text = piecesOf(element, false).map((piece) => piece.text);
  if (text.length > 0 || !element.firstElementChild) return text.join(' ');
  const picture = element.querySelector('img');
  return squeeze(picture?.alt || picture?.title) || iconMeaning(element);
}
