import type { BoundCall } from '../../agent/bind-call.ts';
import { maySend } from '../../agent/may-send.ts';
import { buttonAfter } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { type Control, hasState, isControl, type Screen, screenLines } from '../../core/screen.ts';
import { asksToSignIn, isNamedSignIn, saysSignOut } from '../page/sign-in-page.ts';

/** What the sends of a call are for. Only those of `work` do what must not be done twice. */
export type Purpose = 'search' | 'sign-in' | 'sign-out' | 'aside' | 'work';

/** The control that a call names or, for keys, the one with the focus. */
export const subjectOf = ({ targets }: BoundCall, { nodes }: Screen): Control | undefined =>
  targets.get('id') ?? nodes.filter(isControl).find((control) => hasState(control, 'focused'));

export function purposeOf(subject: Control | undefined, screen: Screen): Purpose {
  if (!subject) return 'work';
  const before = screen.nodes[screen.nodes.indexOf(subject) - 1];
  const isGo = /^(go|ok|\W*)$/i.test(subject.name) && before?.editable && isSearch(before);
  const button = subject.editable ? buttonAfter(subject, screen) : undefined;
  const isBeside = button && screen.nodes.indexOf(button) - screen.nodes.indexOf(subject) === 1;
  // A row of filters has one button for all its fields.
  const line = subject.editable ? screenLines(screen.nodes).find((nodes) => nodes.includes(subject)) : undefined;
  const buttons = line?.filter(({ role }) => role === 'button') ?? [];
  const isFilter = buttons.length > 0 && buttons.every(isSearch);
  if (isSearch(subject) || isGo || isFilter || (isBeside && isSearch(button))) return 'search';
  if (saysSignOut(subject.name)) return 'sign-out';
  const named = { ...screen, title: `${screen.title} ${(button ?? subject).name}` };
  return subject.role !== 'link' && asksToSignIn(screen) && isNamedSignIn(named) ? 'sign-in' : 'work';
}

/** Whether a call is one that hands in what has been filled in: a button, or Enter. */
export function submits(call: BoundCall, screen: Screen): boolean {
  const { does } = call.action;
  if (!maySend(call) || call.action.offScreen) return false;
  if (does === 'send-keys') return /enter/i.test(String(call.args.keys));
  return does === 'enter-text' || (does === 'activate' && /^(button|link)$/.test(subjectOf(call, screen)?.role ?? ''));
}
