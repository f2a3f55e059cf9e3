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

/**
 * False for setting an input twice, for opening an app again once the work seems finished, for agreeing to what the
 * task forbids, and for sending a form or ending while a field that the task names is empty.
 */
export function isSensible(call: BoundCall, clues: Clues, leads: Lead[]): boolean {
  if (call.action.ends) return !endsTooSoon(call, clues, leads);
  if (clues.progress.wouldRedo(call)) return false;
  const opensAgain =
    call.action.does === 'switch-view' && clues.progress.moves.some(({ action }) => action === call.action);
  if (opensAgain && leads.length === 0 && seemsFinished(clues)) return false;
  const { front } = clues.screen;
  if (front?.kind === 'confirm' && call.args.accept === true) return !clues.task.forbidsAny(front.text);
  const [target] = call.targets.values();
  if (!target || call.action.effect === 'read' || (call.action.does === 'enter-text' && 'text' in call.args))
    return true;
  return !sendsTooSoon(target, clues, leads);
}
