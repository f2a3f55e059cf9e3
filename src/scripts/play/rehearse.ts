import { SendDropped } from '../../agent/call-sends.ts';
import { RunOver } from '../../agent/run-over.ts';
import { printCall } from '../../core/call.ts';
import { message } from '../../core/message.ts';
import type { HostedRun } from '../../extensions/common/extension-host.ts';
import type { Player } from './player.ts';
import { describeSend } from './send-checks.ts';

/** Ends a script at the line that sent something in its recording, once that line's control is found. Nothing is sent. */
export function rehearse(run: HostedRun, player: Player, lastLine: number): void {
  const stop = (what: string) =>
    new RunOver({ status: 'done', answer: `It replays as far as line ${player.line}, and stopped before ${what}.` });
  player.beforeAct = (call) => {
    if ((player.line ?? 0) >= lastLine) throw stop(run.operator.redact(printCall(call)));
  };
  run.operator.use({
    sending(request) {
      const purpose = player.checks.purposes.get(run.meter.steps);
      if (purpose === 'search' || purpose === 'sign-in') return;
      // Only a form is surely the job. Anything else that the recording did not send here is the page's own business.
      if (request.isForm) throw stop(describeSend(request));
      throw new SendDropped(message('errors/replay/held-back', { request: describeSend(request) }));
    },
  });
}
