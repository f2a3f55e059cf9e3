import type { RunEvent } from '../core/events.ts';
import type { Sent } from '../core/request.ts';
import { addressOf } from '../extensions/common/describe-send.ts';
import type { ExtensionFactory } from '../extensions/common/extension-host.ts';
import { isSearching, looksLikeSignIn } from '../extensions/confirm/harmless-sends.ts';
import { readJournal } from '../runs/journal.ts';
import { recordedCalls } from '../runs/recorded-calls.ts';
import { asksToSignIn } from '../scripts/page/sign-in-page.ts';
import { shorten } from '../util/text.ts';

/** A server that answers so has not done the thing. */
export const wasRefused = ({ status }: Pick<Sent, 'status'>): boolean =>
  status !== null && status >= 400 && status < 500 && status !== 408;

/** A call that may send something, and whose end nobody saw. */
export const cutShort = (events: readonly RunEvent[]): string | undefined =>
  recordedCalls(events).findLast(
    ({ calling, called }) => calling?.sends && !called && !/^(done|fail)\(/.test(calling.call),
  )?.call;

/** Says of an agent's row what a script says of itself: whether it may have taken effect, or was signed out. */
export const watchingRow: ExtensionFactory = {
  create({ run, places }) {
    if (!run) return undefined;
    const harmless = new WeakSet<object>();
    return {
      called({ bound, screen, sent }) {
        for (const one of sent) {
          if (bound && (isSearching(one, bound, screen) || looksLikeSignIn(bound, screen, one.url))) harmless.add(one);
        }
      },
      async finish(result) {
        if (result.status === 'done') return;
        const hasGivenUp = result.status !== 'stopped' && !run.scripted;
        const screen = hasGivenUp && (await run.operator.current(run.signal).catch(() => undefined));
        if (screen && asksToSignIn(screen)) result.signedOut = true;
        if (result.mayHaveActed) return;
        const send = run.evidence.sends.findLast(
          ({ sent }) => !sent.isBeacon && !harmless.has(sent) && !wasRefused(sent),
        );
        const act = send
          ? `${send.sent.method} ${addressOf(send.sent.url)}`
          : cutShort(readJournal(places.home, run.id));
        if (!act) return;
        result.mayHaveActed = true;
        if (result.answer.includes('may have taken effect')) return;
        result.answer += ` ${shorten(act, 200)} may have taken effect, so check before you run it again.`;
      },
    };
  },
};
