import type { BoundCall } from '../../../agent/bind-call.ts';
import type { Extension } from '../../../agent/extension.ts';
import { RunOver } from '../../../agent/run-over.ts';
import { ActionError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { labelOf } from '../../../core/print-screen.ts';
import { hasState, isControl, type Screen } from '../../../core/screen.ts';
import type { HostedRun, User } from '../../common/extension-host.ts';
import { waitForUser } from '../../common/wait-for-user.ts';
import { accountsFor } from '../guide/accounts-for.ts';
import { readRules, readTask } from '../guide/read-task.ts';
import { faultOfAnswer } from './check-answer.ts';
import { faultOfChange } from './check-change.ts';
import { doubtAboutSend } from './check-send.ts';
import { NEXT_TRY, WorkRecord } from './work-record.ts';

/** The control that a call presses, by pointer or by key. */
function pressedBy({ action, args, targets }: BoundCall, screen: Screen) {
  if (action.does === 'activate') return targets.get('id');
  if (action.does !== 'send-keys' || !/enter|space/i.test(String(args.keys))) return undefined;
  const control = targets.get('id') ?? screen.nodes.filter(isControl).find((node) => hasState(node, 'focused'));
  return control?.editable ? undefined : control;
}

export function cautionHooks(run: HostedRun, user: User): Extension {
  // The record starts with the model's first step. Code that explores a site, or a script, answers for itself.
  let record: WorkRecord | undefined;
  let allowed: BoundCall['args'] | undefined;
  let hasSentBack = false;

  const giveUp = (reason: string) => `${reason} ${record?.summary ?? ''} ${NEXT_TRY}`;

  async function askOrStop(deed: string, doubt: string, signal: AbortSignal): Promise<void> {
    const answer = giveUp(`Stopped before the agent could ${deed}: ${doubt}.`);
    if (!user.confirm) throw new RunOver({ status: 'failed', answer, unsure: true });
    if (await waitForUser(user.confirm, `May the agent ${deed}? It is in doubt, as ${doubt}.`, signal)) return;
    throw new ActionError(message('errors/user-declined'));
  }

  return {
    observed(screen) {
      const { history } = run;
      // A script's steps enter the history only when the agent takes over.
      if (run.scripted && history.steps.length === 0) return;
      record ??= new WorkRecord(history);
      record.see(screen);
    },
    called: (result) => record?.add(result),
    async guard(call, screen, signal) {
      const control = record && pressedBy(call, screen);
      if (!control) return;
      const isForbidden = readRules(run).forbids(control.name);
      if (!isForbidden && accountsFor(readTask(run), control, screen)) return;
      const doubt = isForbidden ? 'your note or rules forbid that' : 'the task does not ask for that';
      await askOrStop(`press the ${labelOf(control)} at ${screen.location}`, doubt, signal);
      allowed = call.args;
    },
    async sending(request, call, screen, signal) {
      const doubt = record && call.args !== allowed && doubtAboutSend(readTask(run), record, request, call, screen);
      if (!doubt) return;
      await askOrStop(`send ${request.method} ${request.url}`, doubt, signal);
      allowed = call.args;
    },
    async review(claim) {
      if (claim.status !== 'done' || !record) return claim;
      const task = readTask(run);
      record.see(await run.operator.current(run.signal));
      const ofAnswer = task.asks ? faultOfAnswer(task, record, claim, run.prompts) : undefined;
      const isOnlyQuestion = task.isQuestion && !task.requestsChange;
      const fault =
        task.asks && (isOnlyQuestion || (!ofAnswer && !task.requestsChange)) ? ofAnswer : faultOfChange(task, record);
      if (!fault) return claim;
      if (hasSentBack || fault.isFinal)
        return { status: 'failed', answer: giveUp(`Not confirmed: ${fault.reason}.`), unsure: true };
      hasSentBack = true;
      return message('errors/review/unproved', { asks: isOnlyQuestion });
    },
  };
}
