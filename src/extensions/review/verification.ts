import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { consult, remark } from '../../agent/consult.ts';
import type { Ending } from '../../core/action.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';
import type { ExtensionDefinition } from '../extension-host.ts';
import { switchedOn } from './switched-on.ts';

const MAX_RETURNS = 2;
const STEPS_TOLD = 30;

const evaluatorRole = {
  name: 'evaluator',
  reply: z.object({ reason: remark, verdict: z.enum(['confirmed', 'rejected', 'impossible']) }),
};

const unconfirmed = (claim: Ending, reason: string): Ending => ({
  status: 'failed',
  answer: `Not confirmed: ${reason}\nThe agent claimed: ${claim.answer}`,
});

/** Makes the way for one judge to refuse claims: back to work with the reason at first, and then as a failure. */
export function boundedRejection(): (claim: Ending, reason: string) => Ending | Message {
  let returns = 0;
  return (claim, reason) =>
    ++returns > MAX_RETURNS
      ? unconfirmed(claim, reason)
      : message('errors/review/rejected', { reason: escapeTags(reason) });
}

/** The evaluator checks a claim of success against a fresh screen and what the calls did. */
export const verification: ExtensionDefinition = {
  create({ settings, run }) {
    const isOn = run && switchedOn(settings.verify, settings, run.context);
    if (!isOn) return undefined;
    const reject = boundedRejection();
    return {
      async review(claim) {
        if (claim.status !== 'done' || !isOn()) return claim;
        const context = run.context();
        try {
          const vars = { answer: escapeTags(claim.answer) };
          const { verdict, reason } = await consult(context, evaluatorRole, { vars, steps: STEPS_TOLD });
          context.emit({ type: 'judged', role: evaluatorRole.name, verdict, reason });
          if (verdict === 'impossible') return { status: 'failed', answer: reason };
          return verdict === 'confirmed' ? claim : reject(claim, reason);
        } catch (error) {
          if (error instanceof MalformedRoleReply) return unconfirmed(claim, error.message);
          throw error;
        }
      },
    };
  },
};
