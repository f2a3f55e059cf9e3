import { fold, isFigure } from '../util/text.ts';
import { ControlReference } from './call.ts';
import { controlsNamed, findControls, narrowed } from './find-control.ts';
import { type Control, isControl, type Screen, type ScreenNode, screenLines } from './screen.ts';

const LINES_TRIED = 8;
const TABLE_CELLS = 3;

const cellCount = (line: ScreenNode[] = []): number => line.filter(({ join }) => join === 'cell').length + 1;

const isHeading = ({ role }: ScreenNode): boolean => role === 'heading';

/** The candidates in an anchor's row or, failing that, between it and the next thing of its kind. */
function withinReach(anchor: ScreenNode, candidates: Control[], nodes: ScreenNode[]): Control[] {
  const lines = screenLines(nodes);
  const lineOf = (node: ScreenNode) => lines.find((line) => line.includes(node)) ?? [];
  const own = lineOf(anchor);
  const beside = candidates.filter((control) => own.includes(control));
  if (beside.length === 1) return beside;
  const reached: Control[] = [];
  const endsReach = (node: ScreenNode): boolean => {
    if (isHeading(node)) return !isHeading(anchor) || (node.level ?? 1) <= (anchor.level ?? 1);
    if (node.role !== anchor.role || isFigure(node.name)) return false;
    return reached.length > 0 || !nodes.some((other) => other !== node && other.name === node.name);
  };
  for (const node of nodes.slice(nodes.indexOf(anchor) + 1)) {
    if (isControl(node) && candidates.includes(node)) reached.push(node);
    else if (endsReach(node)) break;
  }
  if (isHeading(anchor) || cellCount(own) === 1) return reached;
  return reached.filter((control) => own.includes(control) || cellCount(lineOf(control)) === 1);
}

/**
 * Every control that a reference may mean to a script, which has no model to notice a near miss. Unlike in a reply,
 * `near` is a whole text, and a row that has lost its button does not get the next row's.
 */
export function findExactly(screen: Screen, reference: ControlReference): Control[] {
  const { nodes } = screen;
  const { near } = reference;
  const candidates = controlsNamed(nodes, reference);
  if (typeof near !== 'string') return findControls(screen, reference);
  const anchors = nodes.filter((node) => fold(node.name) === fold(near));
  return narrowed([...new Set(anchors.flatMap((anchor) => withinReach(anchor, candidates, nodes)))], reference);
}

/** The texts that may tell a control from its likes, the most lasting first; `undefined` for none. */
function anchorsFor(control: Control, nodes: ScreenNode[]): (string | undefined)[] {
  const lines = screenLines(nodes);
  const at = lines.findIndex((line) => line.includes(control));
  const namesIn = (some: ScreenNode[]) => some.flatMap(({ name }) => (name && name !== control.name ? name : []));
  const above = lines
    .slice(Math.max(0, at - LINES_TRIED), at)
    .reverse()
    .flat();
  const titles = above.filter((node) => isHeading(node) || node.role === 'link');
  const all = namesIn([...(lines[at] ?? []), ...titles, ...above]);
  // A row's button is that row's, even while the table has no other row.
  const cells = cellCount(lines[at]);
  const inTable = cells >= TABLE_CELLS && [at - 1, at + 1].some((other) => cellCount(lines[other]) === cells);
  const before = lines[at]?.slice(0, lines[at].indexOf(control)) ?? [];
  const rowName = inTable && control.role === 'button' ? before.filter(({ role }) => role === 'text') : [];
  const isWords = (name: string) => !isFigure(name);
  return [...namesIn(rowName).filter(isWords), undefined, ...all.filter(isWords), ...all.filter(isFigure)];
}

/** A reference that means this control alone. It falls back on the id where no text tells it apart. */
export function lastingReference(screen: Screen, control: Control): ControlReference {
  for (const near of anchorsFor(control, screen.nodes)) {
    const reference = new ControlReference(control.role, control.name, near);
    const found = findExactly(screen, reference);
    if (found.length === 1 && found[0] === control) return reference;
  }
  return new ControlReference(control.role, control.name, control.id);
}
