import type { BoundCall } from '../../../agent/bind-call.ts';
import type { Control } from '../../../core/screen.ts';
import { senderOf } from './form-leads.ts';
import type { Clues, Lead } from './lead.ts';
import { seemsFinished } from './leads.ts';
import { holdsInput } from './progress.ts';

function endsTooSoon(call: BoundCall, { task, progress, missing, screen }: Clues, leads: Lead[]): boolean {
  const hasNotBegun = progress.moves.length === 0;
  const isAsked = screen.front?.kind === 'prompt' || screen.front?.kind === 'confirm';
  if (task.asks) return false;
  if (isAsked && call.action.name === 'done') return true;
  if (call.action.name !== 'done') return hasNotBegun && leads.length > 0;
  if (hasNotBegun) return leads.length > 0 || task.types || task.firstOf('acting') >= 0;
  return leads.some(({ firm }) => firm) || (leads.length > 0 && missing.length > 0);
}

function sendsTooSoon(button: Control, clues: Clues, leads: Lead[]): boolean {
  return leads.some(
    ({ firm, target }) =>
      firm && typeof target !== 'string' && holdsInput(target) && senderOf(target, clues) === button,
  );
}

function opensAgain({ action, args }: BoundCall, { progress }: Clues): boolean {
  if (action.does !== 'switch-view') return false;
  const opens = Object.keys(args).length > 0;
  return progress.moves.some((move) => move.action === action || (opens && move.action.does === 'switch-view'));
}

/** Whether a call goes beyond a click that the task names and asks for only once. */
function goesBeyondClick({ action, targets }: BoundCall, { task, progress, screen, spent }: Clues): boolean {
  const last = progress.moves.at(-1);
  const clicked = last?.action.does === 'activate' && last.targets.get('id');
  if (!clicked || action.effect === 'read' || task.mentionOf(clicked.name, true) < 0) return false;
  const name = clicked.name.toLowerCase();
  const rest = task.outsideQuotes.toLowerCase().replace(name, '');
  if (/\d/.test(rest) || task.hasKind(rest, 'recurring') || rest.includes(name)) return false;
  const isWholeTask = task.hasKind(rest, 'operating') && task.stems.every(({ text }) => spent.includes(text));
  if (isWholeTask && !screen.front) return true;
  // The same "Continue" may lead through several steps.
  const leadsOn = task.hasKind(clicked.name, 'sending', 'agreeing', 'onward');
  return !leadsOn && action.does === 'activate' && targets.get('id')?.id === clicked.id;
}

/**
 * False for setting an input twice, for opening or clicking more once the work seems finished, for agreeing to what the
 * task forbids, and for sending a form or ending while a field that the task names is empty.
 */
export function isSensible(call: BoundCall, clues: Clues, leads: Lead[]): boolean {
  if (call.action.ends) return !endsTooSoon(call, clues, leads);
  if (clues.progress.wouldRedo(call)) return false;
  if (leads.length === 0 && (opensAgain(call, clues) || goesBeyondClick(call, clues)) && seemsFinished(clues))
    return false;
  const { front } = clues.screen;
  if (front?.kind === 'confirm' && call.args.accept === true) return !clues.task.forbidsAny(front.text);
  const [target] = call.targets.values();
  if (!target || call.action.effect === 'read' || (call.action.does === 'enter-text' && 'text' in call.args))
    return true;
  return !sendsTooSoon(target, clues, leads);
}
