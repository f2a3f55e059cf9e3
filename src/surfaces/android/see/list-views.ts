import { bottomOf, centreOf, overlap, rightOf, union } from '../../../core/geometry.ts';
import { type Bounds, holds, type ScreenNode } from '../../../core/screen.ts';
import { captionAbove, innerLabels, joinLabels, ownLabels, resourceWords, textsBeside } from './labels.ts';
import { ancestors, type View } from './parse-dump.ts';
import { contentOf, hasLabel, isContainer, isField, mayBeControl, roleOf, standsAlone, statesOf } from './roles.ts';

const MAX_NODES = 500;
const MAX_MERGED_LABELS = 6;
const MAX_MERGED_LENGTH = 200;
const TICKING = /clock|chronometer|timer|countdown|elapsed|position/i;

/** A line of the screen, or a part of one, and the view behind it. */
export interface Entry {
  view: View;
  node: ScreenNode;
  /** Absent for plain text. `title` is the first label, which outlasts a change in a row's summary. */
  control?: { title: string };
}

interface Found {
  view: View;
  isControl: boolean;
}

/** A toolbar comes after the content that it floats over: moves a branch before those that lie right below it. */
function inReadingOrder(branches: Found[][]): Found[] {
  const placed: { found: Found[]; box: Bounds }[] = [];
  for (const found of branches.filter((branch) => branch.length)) {
    const contents = found.filter(({ view }) => !isContainer(view));
    const box = (contents.length ? contents : found).map(({ view }) => view.bounds).reduce(union);
    const lastAbove = placed.findLastIndex((other) => other.box.y < bottomOf(box));
    const below = placed.slice(lastAbove + 1).findIndex((other) => overlap(other.box, box).width > 0);
    placed.splice(below < 0 ? placed.length : lastAbove + 1 + below, 0, { found, box });
  }
  return placed.flatMap(({ found }) => found);
}

/** It takes taps, but holds too much to be named by all of it, as a map or a long card does. */
function isPanel(view: View): boolean {
  const inner = innerLabels(view);
  return inner.length > MAX_MERGED_LABELS || inner.flatMap(ownLabels).join('').length > MAX_MERGED_LENGTH;
}

function find(view: View, inControl: boolean): Found[] {
  const isControl = standsAlone(view) || (!inControl && mayBeControl(view));
  const inside = isControl ? !isContainer(view) && !isPanel(view) : inControl;
  const below = inReadingOrder(view.children.map((child) => find(child, inside)));
  return isControl || hasLabel(view) ? [{ view, isControl }, ...below] : below;
}

/** The other views whose text names a control. */
function labelsOf(view: View, role: string): View[] {
  if (isContainer(view)) return [];
  const inner = innerLabels(view);
  if (isPanel(view)) return hasLabel(view) ? [] : inner.filter((label) => !mayBeControl(label)).slice(0, 1);
  if (inner.length) return inner;
  if (joinLabels(ownLabels(view))) return [];
  if (role === 'textbox') {
    const before = textsBeside(view).filter((text) => rightOf(text.bounds) <= view.bounds.x);
    return before.length ? before.slice(-1) : captionAbove(view);
  }
  if (role !== 'button') return textsBeside(view).slice(0, 2);
  return view.children.length === 0 && !view.resourceId ? textsBeside(view).slice(0, 1) : [];
}

function controlEntry(view: View, merged: Set<View>): Entry {
  const role = roleOf(view);
  const sources = labelsOf(view, role);
  // A bare button borrows the name of its row, but the row's text is not its alone.
  const borrowed = role === 'button' && view.children.length === 0;
  if (!borrowed) for (const source of sources) merged.add(source);
  const labels = [view, ...sources].flatMap(ownLabels).filter((label) => label.trim());
  const node: ScreenNode = { role, name: joinLabels(labels) || resourceWords(view), bounds: view.bounds };
  const states = statesOf(view);
  if (states.length) node.states = states;
  if (isField(view)) {
    node.editable = true;
    if (!view.flags.has('password')) node.value = contentOf(view);
  }
  return { view, node, control: { title: labels[0] ?? '' } };
}

const textEntry = (view: View): Entry => ({
  view,
  node: { role: 'text', name: joinLabels(ownLabels(view)), bounds: view.bounds },
});

/** Whether `next` goes on the line of `last`: it is to its right on the same row, or a part of that row. */
function sharesLine({ view: last }: Entry, { view: next }: Entry): boolean {
  if (isContainer(last) || isContainer(next)) return false;
  const [a, b] = [last.bounds, next.bounds];
  const aligned = Math.abs(centreOf(a).y - centreOf(b).y) * 4 <= Math.min(a.height, b.height);
  const gap = b.x - rightOf(a);
  const partOfRow = holds(a, centreOf(b)) && [...ancestors(next)].includes(last);
  return aligned && (partOfRow || gap >= 0) && Math.max(a.height, b.height) <= 3 * Math.min(a.height, b.height);
}

/** A dump's visible texts and controls in reading order, with labels merged into the controls that they name. */
export function listViews(roots: View[]): { entries: Entry[]; cut: number } {
  const all = roots.flatMap((root) => find(root, false));
  const merged = new Set<View>();
  const listed = all
    .slice(0, MAX_NODES)
    .map(({ view, isControl }) => (isControl ? controlEntry(view, merged) : textEntry(view)));
  const entries = listed.filter(({ view, control }) => control || !merged.has(view));
  for (const [index, entry] of entries.entries()) {
    const { view, node } = entry;
    const last = entries[index - 1];
    if (last && sharesLine(last, entry)) node.join = 'cell';
    if (!isField(view) && TICKING.test(`${view.type} ${resourceWords(view)}`) && /\d:\d\d/.test(node.name))
      node.ambient = true;
  }
  return { entries, cut: all.length - listed.length };
}
