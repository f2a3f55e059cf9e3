import type { BoundCall } from '../../agent/bind-call.ts';
import type { Extension } from '../../agent/extension.ts';
import { ActionError } from '../../core/errors.ts';
import { escapeTags, message } from '../../core/message.ts';
import { labelOf } from '../../core/print-screen.ts';
import type { ExtensionDefinition } from '../../extensions/common/extension-host.ts';
import type { RecordedCall } from '../../runs/recorded-calls.ts';
import { rebind } from '../../runtime/restore-history.ts';
import { shorten } from '../../util/text.ts';

const MAX_CALL_CHARACTERS = 200;

const labelsOf = ({ targets }: BoundCall): string => [...targets.values()].map(labelOf).join(', ');

const isSame = (a: BoundCall, b: BoundCall): boolean => a.action.name === b.action.name && labelsOf(a) === labelsOf(b);

/** Keeps before the agent the calls that may or may not have sent something, and holds back a blind repeat once. */
export const unsureCalls = (unsure: RecordedCall[]): ExtensionDefinition => ({
  create({ run }): Extension | undefined {
    if (!run || unsure.length === 0) return undefined;
    const calls = unsure.map(({ call, step, calling }) => ({
      step,
      call: escapeTags(shorten(call, MAX_CALL_CHARACTERS)),
      target: calling?.targets.map(labelOf).join(', ') ?? '',
    }));
    let hasLooked = false;
    return {
      prompt: () => ({ context: [message('resume/unsure', { calls })] }),
      guard(call) {
        const begun = unsure.flatMap((one) => rebind(one, [call.action]) ?? []);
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
