import { nearest } from '../util/nearest.ts';
import { fold } from '../util/text.ts';
import { ControlReference } from './call.ts';
import { type Control, holds, isControl, type Point, type Screen, type ScreenNode, screenLines } from './screen.ts';

/** The first of these tests that anything passes decides: an exact match beats a loose one. */
function bestMatches<Item>(items: Item[], ...tests: ((item: Item) => boolean)[]): Item[] {
  return tests.map((test) => items.filter(test)).find((found) => found.length > 0) ?? [];
}

/** The candidates closest to an anchor. Sharing its line is closest; after that, following it beats leading it. */
function closestTo(anchors: ScreenNode[], candidates: Control[], nodes: ScreenNode[]): Control[] {
  if (anchors.length === 0) return [];
  const lineOf = new Map(screenLines(nodes).flatMap((line, number) => line.map((node) => [node, number] as const)));
  const placeOf = new Map(nodes.map((node, place) => [node, place]));
  const gap = (anchor: ScreenNode, control: Control): number => {
    const lines = (lineOf.get(control) ?? 0) - (lineOf.get(anchor) ?? 0);
    const places = (placeOf.get(control) ?? 0) - (placeOf.get(anchor) ?? 0);
    return (
      (lines < 0 ? nodes.length - lines : lines) * nodes.length * 2 + (places < 0 ? nodes.length - places : places)
    );
  };
  // Each anchor picks for itself, so a text that stands in two rows is ambiguous rather than a guess.
  return [...new Set(anchors.map((anchor) => candidates.reduce((a, b) => (gap(anchor, b) < gap(anchor, a) ? b : a))))];
}

/** Whether a name fits a pattern in which each `{}` stands for some text. */
export function isLike(name: string, pattern: string): boolean {
  const [first = '', ...rest] = fold(pattern).split('{}');
  const text = fold(name);
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return text === first;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at + 1);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length > at && text.endsWith(last);
}

/** The controls that fit all that a reference says of the control itself. */
export function controlsNamed(nodes: ScreenNode[], { role, name, like, css }: ControlReference): Control[] {
  const selects = css !== undefined;
  const controls = nodes
    .filter(isControl)
    .filter((control) => (selects ? control.fitsSelector && (!role || control.role === role) : control.role === role));
  if (like !== undefined) return controls.filter((control) => isLike(control.name, like));
  if (selects && !name) return controls;
  return bestMatches(
    controls,
    (control) => control.name === name,
    (control) => fold(control.name) === fold(name),
  );
}

/** Of the controls that fit: the one that `nth` names, or the first if all of them lead to the same address. */
export function narrowed(found: Control[], { nth }: ControlReference): Control[] {
  if (nth !== undefined) return found.slice(nth - 1, nth);
  const leadsTo = found[0]?.leadsTo;
  return leadsTo && found.every((control) => control.leadsTo === leadsTo) ? found.slice(0, 1) : found;
}

/** Every control that a reference may mean. Only a single match may be acted on. */
export const findControls = ({ nodes }: Screen, reference: ControlReference): Control[] =>
  narrowed(thoseNear(controlsNamed(nodes, reference), nodes, reference), reference);

function thoseNear(named: Control[], nodes: ScreenNode[], { near }: ControlReference): Control[] {
  if (near === undefined || named.length === 0) return named;
  const anchors =
    typeof near === 'number'
      ? nodes.filter((node) => node.id === near)
      : bestMatches(
          nodes,
          (node) => fold(node.name) === fold(near),
          (node) => fold(node.name).includes(fold(near)),
        );
  return closestTo(anchors, named, nodes);
}

const wordsOf = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** For a reference that fits nothing: the controls that it may have meant, as one that was renamed. Likeliest first. */
export function similarControls({ nodes }: Screen, { role, name, like }: ControlReference): Control[] {
  const wanted = like?.replaceAll('{}', '') ?? name;
  const words = wordsOf(wanted);
  const controls = nodes.filter(isControl);
  const closest = nearest(wanted, new Set(controls.map((control) => control.name)));
  const likeness = (control: Control): number => {
    const own = wordsOf(control.name);
    const shared = own.filter((word) => words.includes(word)).length;
    const isPart = shared > 0 && (shared === words.length || (shared === own.length && control.role === role));
    const isClose = wanted && (control.name === closest || fold(control.name).includes(fold(wanted)));
    return isPart || isClose ? Number(control.role === role) + (shared + 1) / (own.length + words.length + 1) : 0;
  };
  const scored = controls.map((control) => ({ control, score: likeness(control) })).filter(({ score }) => score > 0);
  return scored.sort((a, b) => b.score - a.score).map(({ control }) => control);
}

const NEIGHBOURS_TRIED = 8;

/** The shortest reference that means this control alone. It falls back on the id where no text tells it apart. */
export function referenceTo(screen: Screen, control: Control): ControlReference {
  const at = screen.nodes.indexOf(control);
  const neighbours = screen.nodes.slice(Math.max(0, at - NEIGHBOURS_TRIED), at).reverse();
  for (const near of [undefined, ...neighbours.map((node) => node.name).filter(Boolean)]) {
    const reference = new ControlReference(control.role, control.name, near);
    const found = findControls(screen, reference);
    if (found.length === 1 && found[0] === control) return reference;
  }
  return new ControlReference(control.role, control.name, control.id);
}

/** A point on a listed field stands for that field, which can be cleared and read back. */
export function fieldOrPoint({ nodes }: Screen, place: number | Point): number | Point {
  if (typeof place === 'number') return place;
  return nodes.findLast(({ editable, bounds }) => editable && bounds && holds(bounds, place))?.id ?? place;
}

export const controlById = (screen: Screen, id: unknown): Control | undefined =>
  screen.nodes.filter(isControl).find((control) => control.id === id);

/** The first button after a control that submits a form. */
export function buttonAfter(control: Control, { nodes }: Screen): Control | undefined {
  const later = nodes.slice(nodes.findIndex(({ id }) => id === control.id) + 1).filter(isControl);
  return later.find(({ submits, role }) => submits && role === 'button');
}
