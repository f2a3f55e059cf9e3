import { TRAIT } from '../hooks/channel.ts';
import { styleOf } from './dom.ts';
import { explicitRole, isDraggable, isRepeated } from './roles.ts';
import type { Scope } from './scope.ts';

/** Why an element may be a control although its markup does not say so. */
export interface Hints {
  traits: number;
  pointer: boolean;
  draggable: boolean;
}

/** A hidden panel that hangs from the element: most likely a menu or a tip that a style opens on hover. */
function hidesPanel({ lastElementChild: panel }: Element): boolean {
  if (!panel || styleOf(panel).position !== 'absolute') return false;
  return !panel.checkVisibility({ visibilityProperty: true }) && Boolean(panel.textContent?.trim());
}

export function hintsOf(element: Element, tag: string, own: number, outer: Scope, scope: Scope): Hints | undefined {
  if (tag === 'label' && ((element as HTMLLabelElement).control || scope.cursor !== 'pointer')) return undefined;
  if (scope.cursor.endsWith('-resize')) return undefined;
  const cursor = scope.cursor === outer.cursor ? '' : scope.cursor;
  const traits = outer.delegated ? own | TRAIT.click : own;
  const pointer = cursor === 'pointer' || (outer.delegated && scope.cursor === 'pointer');
  const draggable = isDraggable(element, cursor);
  const isHinted =
    pointer ||
    draggable ||
    traits & (TRAIT.click | TRAIT.hover) ||
    (element.getAttribute('tabindex') === '0' && !/panel|cell|dialog/.test(explicitRole(element))) ||
    hidesPanel(element);
  return isHinted ? { traits, pointer, draggable } : undefined;
}

/** Whether the element listens for its children, so that each of them is a control and it is not. */
export function delegates(element: Element, tag: string, { pointer, traits }: Hints): boolean {
  if (element.childElementCount < 2) return false;
  if (/^(ul|ol|tbody)$/.test(tag)) return pointer || Boolean(traits & TRAIT.click);
  if (pointer || !(traits & TRAIT.click) || isRepeated(element)) return false;
  return [...element.children].every(isRepeated) && !element.querySelector('a, button, input, select, textarea');
}
