import { type Control, hasState, isControl, type Screen } from './screen.ts';

/** Where keys go, and text that a call enters without naming a field. */
export const focusedControl = ({ nodes }: Screen): Control | undefined =>
  nodes.filter(isControl).find((control) => hasState(control, 'focused'));
