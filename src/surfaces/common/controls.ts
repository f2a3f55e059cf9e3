import { type Control, hasState, isControl, type Screen } from '../../core/screen.ts';

export type ControlTest = (control: Control) => boolean;

export const isEnabled: ControlTest = (control) => !hasState(control, 'disabled');
export const isScrollable: ControlTest = (control) => hasState(control, 'scrollable');
export const takesText: ControlTest = (control) => isEnabled(control) && control.editable === true;

export const holdsLines: ControlTest = (control) =>
  takesText(control) &&
  (/^(paragraph|heading)$/.test(control.role) || (hasState(control, 'multiline') && Boolean(control.value)));
/** One of several things that are selected with a click, and opened with two. */
export const isItem: ControlTest = (control) =>
  isEnabled(control) && /^(row|gridcell|listitem|treeitem|option)$/.test(control.role);

export const hasControl = (fits: ControlTest) => (screen: Screen) =>
  screen.nodes.some((node) => isControl(node) && fits(node));
