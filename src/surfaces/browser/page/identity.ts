import { focusedElement, parentOf, textPieces } from './dom.ts';
import type { Item } from './item.ts';
import { isEditor, itemOf } from './roles.ts';

/** What the list item around a control showed, and where it stood. */
interface Showing {
  texts: string[];
  place: string;
}

interface Known {
  key: number;
  element: Element;
  /** Its role, name and box. */
  look: string;
  showing: Showing | undefined;
  /** An editor's first words. */
  words: string;
}

const byKey = new Map<number, Known>();
const byElement = new WeakMap<Element, Known>();
let lastKey = 0;

function showingOf(item: Element | undefined): Showing | undefined {
  if (!item) return undefined;
  const { offsetTop, style, parentElement } = item as HTMLElement;
  return { texts: textPieces(item, 10), place: `${offsetTop} ${style?.transform} ${parentElement?.childElementCount}` };
}

/** A row that shows another item now, as opposed to one in which a price or a status has changed. */
function isRecycled(was: Showing | undefined, now: Showing | undefined): boolean {
  if (!was || !now) return false;
  const lost = was.texts.filter((text) => !now.texts.includes(text));
  if (!lost.length) return false;
  return lost[0] === was.texts[0] || was.place !== now.place || lost.length > was.texts.length / 2;
}

const wordsIn = (element: Element): string => (isEditor(element) ? (element.textContent ?? '').slice(0, 200) : '');

/** An editor stays itself while it is being typed in or keeps its text, whatever changes around it. */
function isAnother({ element, showing, words }: Known, now: Showing | undefined): boolean {
  if (!isRecycled(showing, now)) return false;
  return !(isEditor(element) && (element === focusedElement() || (words && words === wordsIn(element))));
}

/** Whether all that was taken out with `old` has been put back, word for word, around `fresh`. */
function isRedrawn(old: Element, fresh: Element): boolean {
  let [before, after]: [Element, Element | null] = [old, fresh];
  for (let up = parentOf(before); up && after; up = parentOf(before)) [before, after] = [up, parentOf(after)];
  return after !== null && before.isEqualNode(after);
}

function remember(known: Known): number {
  byKey.set(known.key, known);
  byElement.set(known.element, known);
  return known.key;
}

/** Gives each control and frame a key that stays with it for as long as it is the same thing. */
export function keysFor(items: Item[]): (number | undefined)[] {
  const removed = new Map<string, Known>();
  for (const known of byKey.values()) {
    if (known.element.isConnected) continue;
    removed.set(known.look, known);
    byKey.delete(known.key);
  }
  const showings = new Map<Element | undefined, Showing | undefined>();
  return items.map(({ kind, element, node, box, isArea }) => {
    if (kind === 'text') return undefined;
    const look = [node.role, node.name, box.left, box.top, box.right, box.bottom].join();
    const item = isArea || kind === 'frame' ? undefined : itemOf(element);
    if (!showings.has(item)) showings.set(item, showingOf(item));
    const showing = showings.get(item);
    const twin = removed.get(look);
    const known = byElement.get(element) ?? (twin && isRedrawn(twin.element, element) ? twin : undefined);
    removed.delete(look);
    const isSame = known && !isAnother(known, showing) && (byKey.get(known.key) ?? known) === known;
    if (known && !isSame && byKey.get(known.key) === known) byKey.delete(known.key);
    return remember({ key: isSame ? known.key : ++lastKey, element, look, showing, words: wordsIn(element) });
  });
}

/** The element that has this key, unless it is gone or shows something else now. */
export function elementWith(key: number): Element | undefined {
  const known = byKey.get(key);
  if (!known?.element.isConnected) return undefined;
  return known.showing && isAnother(known, showingOf(itemOf(known.element))) ? undefined : known.element;
}
