import { type ControlReference, printLiteral } from '../core/call.ts';
import { ActionError } from '../core/errors.ts';
import { similarControls } from '../core/find-control.ts';
import { message } from '../core/message.ts';
import { printNode } from '../core/print-screen.ts';
import { type Control, hasState, type Screen, screenLines } from '../core/screen.ts';
import { fold } from '../util/text.ts';

const MATCHES_SHOWN = 5;

/** What a reference means, and the screen or whole page on which that was looked for. */
export interface Located {
  found: Control[];
  on: Screen;
  isWholePage?: boolean;
}

const hasMore = ({ above, below, cut, nodes }: Screen): boolean =>
  Boolean(above || below || cut) || nodes.some((node) => hasState(node, 'scrollable'));

/** Whether what lies out of view may change what a reference means, given what it means on the screen. */
export function needsWholePage(screen: Screen, { near, nth, css }: ControlReference, found: Control[]): boolean {
  if (screen.front && !/^(dialog|overlay)$/.test(screen.front.kind)) return false;
  if (css !== undefined || found.length === 0 || found.some(({ alike }) => alike)) return true;
  if (!hasMore(screen) || (nth === undefined && typeof near !== 'string')) return false;
  if (nth !== undefined) return true;
  // The control that belongs to a text at the edge of the view may lie just beyond it.
  const lines = screenLines(screen.nodes).filter((line) => found.some((control) => line.includes(control)));
  return !lines.flat().some(({ name }) => fold(name).includes(fold(String(near))));
}

/** The one control that a reference means. */
export function onlyControl(reference: ControlReference, { found, on, isWholePage }: Located): Control {
  if (found.length === 1 && found[0]) return found[0];
  const printed = printLiteral(reference);
  if (found.length > 1) {
    const matches = found.slice(0, MATCHES_SHOWN).map(printNode);
    throw new ActionError(message('errors/ambiguous-control', { reference: printed, matches }));
  }
  if (reference.css !== undefined && !isWholePage) throw new ActionError(message('errors/no-selectors'));
  const matches = similarControls(on, reference).slice(0, MATCHES_SHOWN).map(printNode);
  const searched = isWholePage ? (on.cut ? 'part' : 'page') : undefined;
  throw new ActionError(message('errors/missing-control', { reference: printed, matches, searched, front: on.front }));
}
