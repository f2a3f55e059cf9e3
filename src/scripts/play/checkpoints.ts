import type { CallResult } from '../../agent/call-result.ts';
import type { RunContext } from '../../agent/run-context.ts';
import type { EventOf, RunEvent } from '../../core/events.ts';
import { wasSentTo } from '../../core/request.ts';
import { mayHaveSent, type RecordedCall, recordedCalls } from '../../runs/recorded-calls.ts';
import { NOT_READY } from './misfit.ts';
import type { Variables } from './played.ts';
import type { Player } from './player.ts';

/** Whether loading an address again gives the same page and sends nothing: a form may be sent by its query. */
function canBeLoadedAgain({ navigated, bound, sent }: CallResult, address: string): boolean {
  if (wasSentTo(address, sent)) return false;
  const followedLink = bound?.targets.get('id')?.role === 'link' || bound?.action.effect === 'leave';
  return Boolean(navigated) && /^https?:/.test(address) && (followedLink || !address.includes('?'));
}

/** Notes in the journal each new page of a plain script, from where it can go on after a crash. */
export function checkpointer(run: RunContext, player: Player): (line: number, variables: Variables) => Promise<void> {
  let noted: CallResult | undefined;
  return async (line, variables) => {
    const last = player.steps.latest.at(-1)?.results[0];
    if (!last || last === noted || player.checks.isInDoubt) return;
    noted = last;
    const { location: address, tab } = await player.steps.current();
    if ((tab?.count ?? 1) > 1 || !canBeLoadedAgain(last, address)) return;
    // The cookies that came with the page must be kept before it counts.
    for (const extension of run.extensions) await extension.committing?.();
    run.emit({ type: 'reached', line, address, variables: run.operator.redact(variables), old: player.gaveOld });
  };
}

/** The last checkpoint, if there is one, and the last call since then that may have sent something. */
export function wayBack(past: readonly RunEvent[]): { from?: EventOf<'reached'>; sent?: RecordedCall } {
  const from = past.findLast((event) => event.type === 'reached');
  const since = recordedCalls(past.slice(from ? past.indexOf(from) : 0));
  return { from, sent: since.findLast((call) => mayHaveSent(call) && !NOT_READY.test(call.called?.code ?? '')) };
}
