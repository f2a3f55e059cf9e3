import { type Action, parametersOf } from '../../core/action.ts';
import { type Call, ControlReference, type Literal } from '../../core/call.ts';
import { referenceTo } from '../../core/find-control.ts';
import { type Control, hasState, isControl, type Screen, type ScreenNode } from '../../core/screen.ts';
import { groupBy } from '../../util/group-by.ts';

const MAX_NAME = 40;
const MAX_ITEM = 24;

/** What a small model calls a control: it picks words far better than it picks numbers. */
export interface ShortLabel {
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

/** The call with `control(…)` in place of each label, which is how journals and scripts keep it. */
export function withoutLabels(call: Call, actions: readonly Action[], screen: Screen): Call {
  const action = actions.find(({ name }) => name === call.name);
  const parameters = action ? parametersOf(action) : [];
  const resolve = (value: Literal, index: number): Literal => {
    if (typeof value !== 'string' || parameters[index]?.meaning?.kind !== 'control') return value;
    const [control] = [...shortLabelsOf(screen)].find(([, { text }]) => text === value) ?? [];
    return control ? referenceTo(screen, control) : new ControlReference('', value);
  };
  return { ...call, args: call.args.map(resolve) };
}
