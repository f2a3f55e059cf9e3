import { shorten } from '../../../util/text.ts';
import { BRANCH, MAX_NAME } from './controls.ts';
import { closest, encloses, hasWords, parentOf, squeeze } from './dom.ts';
import { heightOf, onOneLine } from './geometry.ts';
import type { Item } from './item.ts';
import { joinText } from './lines.ts';
import { boxLabel, codeName, iconName, tooltipOf, withoutShortcut } from './names.ts';
import { CHECKABLE_ROLE, FIELD_ROLE, isEditor } from './roles.ts';
import { forgetHeadings, isNamedByTable, rowName, withRow } from './row-names.ts';

const MAX_LABEL = 40;

/** The run of text next to item `index`, on the side of `step`. */
function textBeside(items: Item[], index: number, step: 1 | -1): Item[] {
  const run: Item[] = [];
  for (let at = index + step; ; at += step) {
    const item = items[at];
    if (item?.kind !== 'text' || (run[0] && run[0].flow !== item.flow)) break;
    run.push(item);
  }
  return step === 1 ? run : run.reverse();
}

function labelFrom(run: Item[]): string {
  const text = squeeze(joinText(run));
  const isLabel =
    hasWords(text) &&
    !text.endsWith('=') &&
    (text.length <= MAX_LABEL ? !/\s\S+\s.*[.!]$/.test(text) : /[:?]$/.test(text));
  return isLabel && text.length <= MAX_NAME ? text : '';
}

/** A label is never borrowed from another row or list item. */
const sharesItem = (label: Item, control: Item): boolean =>
  label.element.closest('tr, li, [role=row]')?.contains(control.element) ?? true;

/** Whether text before a control belongs to something else: to a block with a control of its own, or above a rule. */
function isNeighbours(run: Item[], control: Item, earlier: Item | undefined): boolean {
  const [label] = run;
  if (!label || label.element.closest('label') || /[:?]$/.test(labelFrom(run))) return false;
  if (encloses(label.element, control.element)) return false;
  const block = closest(label.element, (one) => encloses(parentOf(one) ?? one, control.element));
  if (block?.nextElementSibling?.matches('hr, [role=separator]')) return true;
  return block !== undefined && earlier !== undefined && encloses(block, earlier.element);
}

function isInRow(text: Item, items: Item[]): boolean {
  const earlier = items[items.indexOf(text) - 1];
  return earlier?.kind === 'text' && onOneLine(earlier.box, text.box);
}

/** The text that a person would take for the control's label. */
function nearbyLabel(items: Item[], index: number, control: Item, taken: Set<Item>): Item[] | undefined {
  // The number beside a slider is its neighbour's value.
  const isReading = (run: Item[]) => control.node.role === 'slider' && !/\p{L}/u.test(labelFrom(run));
  const fits = (run: Item[], isPlaced: (label: Item) => boolean): Item[] | undefined =>
    labelFrom(run) &&
    !isReading(run) &&
    run.some((label) => isPlaced(label) && sharesItem(label, control)) &&
    !run.some((item) => taken.has(item))
      ? run
      : undefined;
  const isBeside = (label: Item): boolean => onOneLine(label.box, control.box);
  const isAbove = ({ box }: Item): boolean =>
    Math.abs(control.box.top - box.bottom) < heightOf(box) * 2 && box.left < control.box.right;
  const [before, after] = [textBeside(items, index, -1), textBeside(items, index, 1)];
  if (CHECKABLE_ROLE.test(control.node.role)) return fits(after, isBeside) ?? fits(before, isBeside);
  // The last of a row of column headings is above a list, too.
  if (control.isArea) return before[0] && isInRow(before[0], items) ? undefined : fits(before, isAbove);
  const earlier = items
    .slice(Math.max(0, index - 8), index)
    .findLast((item) => item.kind === 'control' && !item.isArea);
  if (isNeighbours(before, control, earlier)) before.length = 0;
  const isLabelElement = (label: Item): boolean => label.element.closest('label') !== null;
  const hasPlaceholder = control.element.hasAttribute('placeholder');
  return (
    fits(before, (label) => isBeside(label) && (!hasPlaceholder || label.node.role !== 'heading')) ??
    fits(before, (label) => isAbove(label) && !control.row && (!hasPlaceholder || isLabelElement(label))) ??
    fits(after, (label) => isBeside(label) && isLabelElement(label))
  );
}

/** The handle that folds a branch of a tree is named for the branch, and tells whether that is open. */
function nameExpander(control: Item): string {
  const branch = control.element.parentElement?.querySelector(BRANCH);
  if (!branch) return '';
  const states = control.node.states?.filter((state) => state !== 'expanded' && state !== 'collapsed') ?? [];
  control.node.states = [...states, branch.checkVisibility() ? 'expanded' : 'collapsed'];
  return `toggle ${rowName(control)}`;
}

function nameByPlace(items: Item[], index: number, control: Item, taken: Set<Item>): string {
  const { element, node } = control;
  const isField = FIELD_ROLE.test(node.role) || CHECKABLE_ROLE.test(node.role) || element.localName === 'input';
  if (control.isArea) {
    const first = items[index + 1];
    if (first?.node.role === 'heading') return first.node.name.trim();
  } else if (element === control.cell)
    return element.getAttribute('data-date') ?? (rowName(control) || codeName(element));
  else if (!isField) return nameExpander(control) || codeName(element) || rowName(control);
  const inTable = CHECKABLE_ROLE.test(node.role) && isNamedByTable(control) && rowName(control);
  if (inTable) return inTable;
  const label = nearbyLabel(items, index, control, taken);
  if (label) {
    // In a table of data, a cell that names a control must also stay in its column.
    const isData = (control.row?.childElementCount ?? 0) > 2;
    for (const item of label) if (item.node.role !== 'heading' && !control.isArea && !isData) taken.add(item);
    return labelFrom(label).replace(/\s*:$/, '');
  }
  const hint =
    element.getAttribute('placeholder') ?? element.getAttribute('data-placeholder') ?? element.ariaPlaceholder;
  if (control.isArea) return '';
  // The words on a drop-down that has no label are all that a person knows it by.
  if (
    node.role === 'combobox' &&
    node.value &&
    !control.row &&
    !hint &&
    !element.matches('input, select') &&
    !node.editable
  ) {
    const shown = node.value;
    delete node.value;
    return shown;
  }
  return (
    squeeze(hint) ||
    tooltipOf(element) ||
    (isEditor(element) ? boxLabel(element) : '') ||
    (control.row || CHECKABLE_ROLE.test(node.role) ? rowName(control) : '') ||
    codeName(element) ||
    (element.localName === 'input' ? '' : iconName(element))
  );
}

/** Names the controls that have no name yet, and drops the text that now stands in a control's name. */
export function nameControls(items: Item[]): Item[] {
  forgetHeadings();
  const taken = new Set<Item>();
  const named = new Map<Element, string>();
  for (const { labels = [], node, element } of items) {
    for (const label of labels) if (label !== element) named.set(label, node.name);
  }
  for (const item of items) {
    if ((item.kind !== 'text' && !item.isFaint) || !item.node.name || item.node.role === 'heading' || !named.size)
      continue;
    for (let element: Element | null = item.element, up = 0; element && up < 4; up++) {
      if (named.get(element)?.includes(squeeze(item.node.name))) taken.add(item);
      element = element.parentElement ?? (element.getRootNode() as ShadowRoot).host;
    }
  }
  items.forEach((item, index) => {
    if (item.kind !== 'control') return;
    const { node, element } = item;
    const name = node.name && CHECKABLE_ROLE.test(node.role) ? withRow(item) : node.name;
    node.name = shorten(withoutShortcut(name || nameByPlace(items, index, item, taken), element, node.role), MAX_NAME);
    if (item.element instanceof HTMLInputElement)
      item.node.name ||= item.element.type.replace(/^(text|checkbox|radio|range)$/, '');
  });
  return items.filter((item) => !taken.has(item));
}
