import type { RunEvent } from '../../core/events.ts';
import type { HostedRun } from '../../extensions/common/extension-host.ts';
import { type RecordedCall, recordedCalls } from '../../runs/recorded-calls.ts';
import type { Purpose } from './call-kind.ts';
import { NOT_READY } from './misfit.ts';
import { describeSend, type Send, wasTurnedAway } from './send-checks.ts';

/** The call was cut short, so its requests may have left unseen. */
const CUT_SHORT = /\/(crashed|frozen|no-answer|unreachable)$/;
/** They only move about, or end the run. */
const HARMLESS = /^(done|fail|collect|collect_table|remember|scroll|hover|drag)\(/;

/** A server that answers so has not done the thing. A timeout is no such answer. */
const wasRefused = (send: Send): boolean =>
  wasTurnedAway(send) || (send.status !== null && send.status >= 400 && send.status < 500 && send.status !== 408);

/** Whether a call may have acted in a way that left no send on record: through a socket, by GET, or on a phone. */
export function mayHaveActedUnseen({ call, calling, called }: RecordedCall): boolean {
  if (!calling?.sends || HARMLESS.test(call) || called?.sent?.length) return false;
  const isLink = calling.targets[0]?.role === 'link';
  if (!called || CUT_SHORT.test(called.code ?? '')) return !isLink;
  if (!called.sent) return called.ok || !NOT_READY.test(called.code ?? '');
  return Boolean(called.talked) && !called.movedTo;
}

/** The last thing that a run did which may have taken effect. `isFaint`: all that is known is that it reached a server. */
export function lastAct(
  run: HostedRun,
  events: readonly RunEvent[],
  purposes: ReadonlyMap<number, Purpose>,
): { text: string; isFaint?: boolean } | undefined {
  const isWork = (step: number) => (purposes.get(step) ?? 'work') === 'work';
  const sends = run.evidence.sends.filter(({ step, sent }) => isWork(step) && !sent.isBeacon && !wasRefused(sent));
  // A call's last request may only fetch the next page, after another has done the work.
  const last = sends.flatMap(({ step, sent }) => (step === sends.at(-1)?.step ? describeSend(sent) : []));
  if (last.length > 0) return { text: [...new Set(last)].join(' and ') };
  const made = recordedCalls(events).findLast((call) => isWork(call.step) && mayHaveActedUnseen(call));
  return made && { text: made.call, isFaint: made.called?.ok && made.called.talked };
}
