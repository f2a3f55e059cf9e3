import { groupBy } from '../util/group-by.ts';
import { type Control, hasState, isControl, type Screen, type ScreenNode } from './screen.ts';

const MAX_NAME = 40;
const MAX_ITEM = 24;

/** A control's name in few words, for prompts that leave ids out. */
interface ShortLabel {
  /** No other control on the screen has it. */
  text: string;
  /** Its place, from 1, among the controls of the same name. */
  place: number;
  /** For one of several with the same name: the leading text of the row or item that it belongs to. */
  item: string;
}

export const kindOf = (control: ScreenNode): string => (hasState(control, 'multiline') ? 'textarea' : control.role);

function firstWords(text: string, max: number): string {
  const whole = text.replace(/\s+/g, ' ').trim();
  return whole.length <= max ? whole : [...whole].slice(0, max).join('').replace(/ \S*$/, '');
}

/** Items repeat one pattern: each starts with the first text, after the last item's control, that is its own. */
function itemsOf(twins: Control[], { nodes }: Screen, isRepeated: (node: ScreenNode) => boolean): string[] {
  const places = twins.map((twin) => nodes.indexOf(twin));
  const period = (places[1] ?? 0) - (places[0] ?? 0);
  return places.map((at, index) => {
    const start = (places[index - 1] ?? at - period) + 1;
    const lead = nodes.slice(Math.max(0, start), at).find((node) => node.name.trim() && !isRepeated(node));
    return firstWords(lead?.name ?? '', MAX_ITEM);
  });
}

/** The text that stands just before a control, on its line. */
export function textBefore(control: Control, { nodes }: Screen): string {
  const before = control.join && nodes[nodes.indexOf(control) - 1];
  return before && !isControl(before) ? before.name.trim() : '';
}

function makeLabels(screen: Screen): Map<Control, ShortLabel> {
  const stemOf = (control: Control) =>
    firstWords(control.name || (control.editable ? textBefore(control, screen) : ''), MAX_NAME) || kindOf(control);
  const groups = groupBy(screen.nodes.filter(isControl), stemOf);
  const isRepeated = (node: ScreenNode) => isControl(node) && (groups.get(stemOf(node))?.length ?? 0) > 1;
  const taken = new Set(groups.keys());
  const labels = new Map<Control, ShortLabel>();
  for (const [stem, twins] of groups) {
    const items = twins.length > 1 ? itemsOf(twins, screen, isRepeated) : [];
    for (const [index, control] of twins.entries()) {
      const item = items[index] ?? '';
      let text = twins.length === 1 ? stem : item && control.name ? `${stem} (${item})` : `${stem} ${index + 1}`;
      while (twins.length > 1 && taken.has(text)) text += ` ${index + 1}`;
      taken.add(text);
      labels.set(control, { text, place: index + 1, item });
    }
  }
  return labels;
}

const known = new WeakMap<Screen, Map<Control, ShortLabel>>();

export function shortLabelsOf(screen: Screen): Map<Control, ShortLabel> {
  const labels = known.get(screen) ?? makeLabels(screen);
  known.set(screen, labels);
  return labels;
}

export const shortLabelOf = (screen: Screen, control: Control): string =>
  shortLabelsOf(screen).get(control)?.text ?? control.name;
