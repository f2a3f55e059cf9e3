import { TRAIT } from '../hooks/channel.ts';
import { styleOf } from './dom.ts';
import { explicitRole, isDraggable, isRepeated } from './roles.ts';
import type { Scope } from './scope.ts';

/** Why an element may be a control although its markup does not say so. */
export interface Hints {
  traits: number;
  pointer: boolean;
  draggable: boolean;
  /** It takes the focus, and keys work it. */
  takesKeys: boolean;
  /** A row whose table listens for it. */
  isTableRow: boolean;
  /** A cell that is a control only as a place in a calendar or a grid. */
  isPlace: boolean;
}

const KEYBOARD_ROLE = /^(application|grid|treegrid|listbox|tree)$/;

/** A hidden panel that hangs from the element: most likely a menu or a tip that a style opens on hover. */
function hidesPanel({ lastElementChild: panel }: Element): boolean {
  if (!panel || styleOf(panel).position !== 'absolute') return false;
  return !panel.checkVisibility({ visibilityProperty: true }) && Boolean(panel.textContent?.trim());
}

/** In a list that is one stop for the Tab key, only the current item can be tabbed to, and arrows reach the others. */
function isReachedByArrows(element: Element): boolean {
  const kind = element.getAttribute('tabindex') === '-1' && element.classList[0];
  if (!kind) return false;
  const list = (element.closest('li') ?? element).parentElement;
  return Boolean(list?.querySelector(`${CSS.escape(element.localName)}.${CSS.escape(kind)}[tabindex="0"]`));
}

const isDataRow = (row: Element): boolean =>
  !row.closest('thead, tfoot') && row.querySelector(':scope > td, [role=cell], [role=gridcell]') !== null;

const isEmpty = (cell: Element): boolean => !cell.firstElementChild && !cell.textContent?.trim();

/** A row of a planner, in which the empty cells are what one clicks or drops on. */
const isSparse = ({ children }: Element): boolean =>
  [...children].filter(isEmpty).length > Math.max(1, children.length / 2 - 0.5);

export const isNamedCell = (cell: Element): boolean => cell.matches('[data-date], [aria-label], [aria-labelledby]');

function isPlaceInGrid(cell: Element, role: string, outer: Scope, traits: number): boolean {
  if (cell.localName === 'th') return false;
  if (cell.hasAttribute('data-date')) return true;
  if (role === 'gridcell') return isNamedCell(cell) || (!outer.rowReacts && !(traits & TRAIT.click));
  return outer.tableListens && isEmpty(cell) && cell.parentElement !== null && isSparse(cell.parentElement);
}

export function hintsOf(
  element: Element,
  tag: string,
  role: string,
  own: number,
  outer: Scope,
  scope: Scope,
): Hints | undefined {
  if (tag === 'label' && ((element as HTMLLabelElement).control || scope.cursor !== 'pointer')) return undefined;
  if (scope.cursor.endsWith('-resize')) return undefined;
  const cursor = scope.cursor === outer.cursor ? '' : scope.cursor;
  const isTableRow = outer.tableListens && scope.row === element && isDataRow(element) && !isSparse(element);
  const traits = outer.delegated || isTableRow ? own | TRAIT.click : own;
  const pointer = cursor === 'pointer' || (outer.delegated && scope.cursor === 'pointer');
  const draggable = isDraggable(element, cursor);
  const takesFocus = element.getAttribute('tabindex') === '0';
  const takesKeys =
    takesFocus &&
    !/panel|dialog/.test(role) &&
    (Boolean(own & TRAIT.key) || KEYBOARD_ROLE.test(role) || tag === 'canvas');
  const isHinted =
    pointer ||
    draggable ||
    traits & (TRAIT.click | TRAIT.hover) ||
    (takesFocus && !/panel|cell|dialog/.test(role)) ||
    (!role && isReachedByArrows(element)) ||
    (scope.row === element && element.ariaSelected !== null && !element.querySelector('[role=gridcell]')) ||
    hidesPanel(element);
  const isPlace = scope.cell === element && !pointer && !draggable && isPlaceInGrid(element, role, outer, traits);
  if (!isHinted && !isPlace) return undefined;
  return { traits, pointer, draggable, takesKeys, isTableRow: isTableRow && !pointer, isPlace };
}

/** Whether the element is a table, or all but one, that listens for its rows. */
export const listensForRows = (element: Element, tag: string, { traits }: Hints): boolean =>
  Boolean(traits & TRAIT.click) &&
  (tag === 'table' ||
    tag === 'tbody' ||
    /^(table|grid|treegrid|rowgroup)$/.test(explicitRole(element)) ||
    (element.childElementCount === 1 && element.firstElementChild?.localName === 'table')) &&
  // A table of one row may be how a button is drawn.
  (tag === 'tbody' || element.querySelector('th, tr + tr, [role=row]') !== null);

/** Whether the element listens for its children, so that each of them is a control and it is not. */
export function delegates(element: Element, tag: string, { pointer, traits }: Hints): boolean {
  if (element.childElementCount < 2) return false;
  if (/^(ul|ol|tbody)$/.test(tag)) return pointer || (tag !== 'tbody' && Boolean(traits & TRAIT.click));
  if (pointer || !(traits & TRAIT.click) || isRepeated(element)) return false;
  return [...element.children].every(isRepeated) && !element.querySelector('a, button, input, select, textarea');
}
