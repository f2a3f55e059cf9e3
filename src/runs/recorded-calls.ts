import type { EventOf, RunEvent } from '../core/events.ts';
import { isOpening } from './journal.ts';

/** A call in a journal. It was refused if it has no `calling`, and its outcome is unknown if it has no `called`. */
export interface RecordedCall {
  call: string;
  step: number;
  /** Where its first event stands in the journal. */
  index: number;
  calling?: EventOf<'calling'>;
  called?: EventOf<'called'>;
}

export function recordedCalls(events: readonly RunEvent[]): RecordedCall[] {
  const calls: RecordedCall[] = [];
  let open: RecordedCall | undefined;
  for (const [index, event] of events.entries()) {
    if (isOpening(event)) open = undefined;
    if (event.type === 'calling') {
      open = { call: event.call, step: event.step, index, calling: event };
      calls.push(open);
    }
    if (event.type !== 'called') continue;
    // A question is answered when the run is resumed.
    const begun =
      open ?? calls.findLast(({ call, step, called }) => !called && call === event.call && step === event.step);
    if (begun) begun.called = event;
    else calls.push({ call: event.call, step: event.step, index, called: event });
    open = undefined;
  }
  return calls;
}
/** By the record of its requests. Where there is none, or it cannot tell, by the kind of call. */
export function mayHaveSent({ calling, called }: RecordedCall): boolean {
  if (called?.sent?.length) return true;
  return Boolean(calling?.sends) && (!called?.sent || Boolean(called.talked));
}
