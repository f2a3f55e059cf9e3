import type { BoundCall } from '../../agent/bind-call.ts';
import type { Extension } from '../../agent/extension.ts';
import { ActionError } from '../../core/errors.ts';
import type { RunEvent } from '../../core/events.ts';
import { escapeTags, message } from '../../core/message.ts';
import { labelOf } from '../../core/print-screen.ts';
import { wasSentTo } from '../../core/request.ts';
import type { ExtensionDefinition } from '../../extensions/common/extension-host.ts';
import { type RecordedCall, recordedCalls } from '../../runs/recorded-calls.ts';
import { rebind } from '../../runtime/restore-history.ts';
import { shorten } from '../../util/text.ts';

const MAX_CALL_CHARACTERS = 200;
const MAX_SCREEN_CHARACTERS = 2000;

const labelsOf = ({ targets }: BoundCall): string => [...targets.values()].map(labelOf).join(', ');

const isSame = (a: BoundCall, b: BoundCall): boolean => a.action.name === b.action.name && labelsOf(a) === labelsOf(b);

/** A call that sent a form by GET and led to the run's last page, which a resumed run cannot load again. */
export function lastPageSend(past: readonly RunEvent[]): (RecordedCall & { screen: string }) | undefined {
  const call = recordedCalls(past).findLast(({ called }) => called?.movedTo);
  if (!call?.called?.movedTo || !wasSentTo(call.called.movedTo, call.called.sent ?? [])) return undefined;
  const seen = past.slice(call.index).find((event) => event.type === 'observed');
  return { ...call, screen: seen?.screen ?? '' };
}

/** Keeps before the agent the calls that sent something or may have, and holds back a blind repeat once. */
export const unsureCalls = (unsure: RecordedCall[], sent: ReturnType<typeof lastPageSend>): ExtensionDefinition => ({
  create({ run }): Extension | undefined {
    const held = sent ? [...unsure, sent] : unsure;
    if (!run || held.length === 0) return undefined;
    const calls = unsure.map(({ call, step, calling }) => ({
      step,
      call: escapeTags(shorten(call, MAX_CALL_CHARACTERS)),
      target: calling?.targets.map(labelOf).join(', ') ?? '',
    }));
    const context = calls[0] ? [message('resume/unsure', { calls })] : [];
    if (sent) {
      const call = escapeTags(shorten(sent.call, MAX_CALL_CHARACTERS));
      context.push(
        message('resume/sent', { step: sent.step, call, screen: shorten(sent.screen, MAX_SCREEN_CHARACTERS) }),
      );
    }
    let hasLooked = false;
    return {
      prompt: () => ({ context }),
      guard(call) {
        const begun = held.flatMap((one) => rebind(one, [call.action]) ?? []);
        if (hasLooked || !begun.some((one) => isSame(one, call))) return;
        hasLooked = true;
        throw new ActionError(message('errors/resume/look-first'));
      },
      called({ ok, bound }) {
        hasLooked ||= ok && bound?.action.effect !== 'change';
      },
    };
  },
});
