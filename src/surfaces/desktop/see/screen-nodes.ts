import { abreast } from '../../../core/geometry.ts';
import { quote } from '../../../core/print-screen.ts';
import type { Bounds, ScreenNode } from '../../../core/screen.ts';
import { shorten } from '../../../util/text.ts';
import { OPTIONS_SHOWN, type Widget } from '../backend.ts';
import type { ControlIds } from './control-ids.ts';
import type { Listed } from './list-widgets.ts';
import { toPicture } from './picture.ts';

const NAME_LENGTH = 200;
const TEXT_LENGTH = 2000;

function controlNode({ widget, kind }: Listed, id: number): ScreenNode {
  const { role, name, value, options, editable, beyond } = widget;
  const node: ScreenNode = {
    id,
    role,
    name: shorten(name, widget.paragraph ? TEXT_LENGTH : NAME_LENGTH),
    states: [...widget.states],
  };
  if (kind === 'scroller' || (beyond && beyond.above + beyond.below > 0)) node.states?.push('scrollable');
  if (value) node.value = widget.cell ? shorten(value, NAME_LENGTH) : value;
  if (editable) node.editable = true;
  if (options?.length) {
    node.options = options.slice(0, OPTIONS_SHOWN);
    const more = (widget.moreOptions ?? 0) + options.length - node.options.length;
    if (more > 0) node.moreOptions = more;
  }
  return node;
}

function textNode({ role, name, value }: Widget): ScreenNode {
  const text = role === 'progressbar' ? `${name} ${value ?? ''}` : name;
  const node: ScreenNode = { role: role === 'heading' ? role : 'text', name: shorten(text, TEXT_LENGTH) };
  return role === 'progressbar' ? { ...node, ambient: true } : node;
}

/** Only whole words are quoted: a piece of a secret would not be known for one. */
function caretNote({ name, paragraph }: Widget): ScreenNode[] {
  const note = (text: string): ScreenNode[] => [{ role: 'text', name: `(${text})`, join: 'inline' }];
  const { caret, selection } = paragraph ?? {};
  if (selection) {
    const [start, end] = selection;
    if (start === 0 && end >= name.length) return note('all selected');
    const words = name.slice(start, end);
    const isWhole = /(?:^|\s)\p{P}?$/u.test(name.slice(0, start)) && /^\p{P}?(?:\s|$)/u.test(name.slice(end));
    return note(
      `selected: ${isWhole && words.length <= NAME_LENGTH ? quote(words) : `characters ${start + 1} to ${end}`}`,
    );
  }
  if (caret === undefined || name === '') return [];
  return note(
    `caret ${caret === 0 ? 'at the start' : caret >= name.length ? 'at the end' : `after character ${caret}`}`,
  );
}

export function sharesLine(previous: Listed | undefined, { box, kind, join }: Listed): boolean {
  if (join) return join === 'cell';
  if (!previous?.box || !box || kind === 'scroller' || previous.kind === 'scroller') return false;
  return box.x > previous.box.x && abreast(previous.box, box) && box.height < 3 * previous.box.height;
}

/** A field and the text that labels it become one, also where the program does not say that they belong together. */
function mergeLabels(listed: Listed[]): Listed[] {
  const merged: Listed[] = [];
  for (const item of listed) {
    const { widget, kind } = item;
    const label = merged.at(-1);
    const unnamedField = !widget.name && (widget.editable || widget.role === 'combobox') && sharesLine(label, item);
    if (
      kind === 'control' &&
      !widget.paragraph &&
      !widget.cell &&
      label?.kind === 'text' &&
      (unnamedField || label.widget.name === widget.name)
    ) {
      merged.splice(-1, 1, { ...item, widget: { ...widget, name: label.widget.name } });
    } else merged.push(item);
  }
  return merged;
}

/** `view` is the part of the desktop that a screenshot shows. */
export function screenNodes(listed: Listed[], ids: ControlIds, view: Bounds): ScreenNode[] {
  const kept = mergeLabels(listed);
  return kept.flatMap((item, index) => {
    const { widget, kind, box } = item;
    const previous = kept[index - 1];
    const joins = sharesLine(previous, item);
    // One id is enough to pick a row.
    const laterCell = joins && widget.role === 'cell' && previous?.widget.role === 'cell';
    const plain = kind === 'text' || (laterCell && !widget.editable && !widget.states.includes('checked'));
    const node = plain ? textNode(widget) : controlNode(item, ids.of(widget));
    if (joins)
      node.join = item.join || widget.paragraph?.inTable || /cell|header/.test(widget.role) ? 'cell' : 'inline';
    if (box) node.bounds = toPicture(box, view);
    return [node, ...caretNote(widget)];
  });
}
