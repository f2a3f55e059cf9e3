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
  const gap = (anchor: ScreenNode, control: Control): number => {
    const lines = (lineOf.get(control) ?? 0) - (lineOf.get(anchor) ?? 0);
    const places = nodes.indexOf(control) - nodes.indexOf(anchor);
    return (
      (lines < 0 ? nodes.length - lines : lines) * nodes.length * 2 + (places < 0 ? nodes.length - places : places)
    );
  };
  // Each anchor picks for itself, so a text that stands in two rows is ambiguous rather than a guess.
  return [...new Set(anchors.map((anchor) => candidates.reduce((a, b) => (gap(anchor, b) < gap(anchor, a) ? b : a))))];
}

export const controlsNamed = (nodes: ScreenNode[], role: string, name: string): Control[] =>
  bestMatches(
    nodes.filter(isControl).filter((control) => control.role === role),
    (control) => control.name === name,
    (control) => fold(control.name) === fold(name),
  );

/** Every control that a reference may mean. Only a single match may be acted on. */
export function findControls({ nodes }: Screen, { role, name, near }: ControlReference): Control[] {
  const named = controlsNamed(nodes, role, name);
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
