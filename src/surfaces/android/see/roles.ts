import { areaOf } from '../../../core/geometry.ts';
import type { NodeState } from '../../../core/screen.ts';
import { subtree, type View } from './parse-dump.ts';

const FIELD = /EditText$|AutoComplete(?:TextView)?$/;
/** Their rows are clicked through the list, so the rows themselves are not marked clickable. */
const ADAPTER_LIST = /(?:ListView|GridView)$/;
const RECYCLING_LIST = /(?:ListView|GridView|RecyclerView|ViewPager2?)$/;
const SLIDER = /(?:SeekBar|RatingBar|Slider)$/;
const ROLES: [RegExp, string][] = [
  [/Switch|ToggleButton$/, 'switch'],
  [/RadioButton$/, 'radio'],
  [/CheckBox$/, 'checkbox'],
  [/Spinner$/, 'combobox'],
  [SLIDER, 'slider'],
  [/Tab$/, 'tab'],
];

const isVisible = (view: View): boolean => areaOf(view.bounds) > 0;
export const isField = (view: View): boolean => FIELD.test(view.type) || view.flags.has('password');
export const isRecyclingList = (view: View): boolean => RECYCLING_LIST.test(view.type);
export const hasLabel = (view: View): boolean => isVisible(view) && (view.text + view.description).trim() !== '';

/** A tap on it goes no further. */
export const takesTaps = (view: View): boolean =>
  view.flags.has('clickable') || view.flags.has('long-clickable') || isField(view) || SLIDER.test(view.type);

/** It holds other things, and is itself only scrolled. */
export const isContainer = (view: View): boolean =>
  (view.flags.has('scrollable') || ADAPTER_LIST.test(view.type)) &&
  !isField(view) &&
  !SLIDER.test(view.type) &&
  !view.type.endsWith('Spinner');

const isAdapterRow = (view: View): boolean =>
  ADAPTER_LIST.test(view.parent?.type ?? '') &&
  !view.children.some((child) => takesTaps(child) && areaOf(child.bounds) === areaOf(view.bounds));

/** It is a control wherever it stands. */
export const standsAlone = (view: View): boolean =>
  isVisible(view) && (takesTaps(view) || view.flags.has('scrollable') || isAdapterRow(view));

/** It is a control unless it is part of one: a map's marker, the selected tab, a button that is switched off. */
export function mayBeControl(view: View): boolean {
  if (!isVisible(view) || isContainer(view)) return false;
  if (view.flags.has('checkable')) return true;
  if (view.type.endsWith('Button')) return hasLabel(view);
  if (!view.flags.has('focusable') || !(view.description || view.flags.has('selected'))) return false;
  return ![...subtree(view)].some(standsAlone);
}

/** The view that shows a control's on or off: itself, or a switch in it that takes no taps of its own. */
function toggleOf(view: View): View | undefined {
  if (view.flags.has('checkable')) return view;
  if (isContainer(view)) return undefined;
  const toggles = [...subtree(view, (child) => !standsAlone(child))].filter(({ flags }) => flags.has('checkable'));
  return toggles.length === 1 ? toggles[0] : undefined;
}

export function roleOf(view: View): string {
  if (isField(view)) return 'textbox';
  if (isContainer(view)) return isRecyclingList(view) ? 'list' : 'region';
  const toggle = toggleOf(view);
  const { type } = toggle ?? view;
  const named = ROLES.find(([pattern]) => pattern.test(type))?.[1];
  if (named) return named;
  if (toggle) return toggle.bounds.width > toggle.bounds.height && !hasLabel(toggle) ? 'switch' : 'checkbox';
  if (standsAlone(view) || type.endsWith('Button')) return 'button';
  return view.flags.has('selected') ? 'tab' : 'generic';
}

/** A field's content. Its placeholder stands in `text` while it is empty. */
export const contentOf = (field: View): string => (field.text === field.hint ? '' : field.text);

export function statesOf(view: View): NodeState[] {
  const { flags } = view;
  const states: [NodeState, boolean | undefined][] = [
    ['checked', toggleOf(view)?.flags.has('checked')],
    ['selected', flags.has('selected')],
    ['disabled', flags.has('disabled')],
    ['focused', flags.has('focused') && !isContainer(view)],
    ['scrollable', flags.has('scrollable') && !view.type.endsWith('Spinner')],
    ['password', flags.has('password')],
    ['filled', flags.has('password') && contentOf(view).includes('•')],
  ];
  return states.flatMap(([state, holds]) => (holds ? [state] : []));
}
