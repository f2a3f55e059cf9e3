import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { consult, remark } from '../../agent/consult.ts';
import { escapeTags } from '../../core/message.ts';
import { setting } from '../../core/setting.ts';
import { onIsTighter } from '../../core/tighter.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { boundedRejection, unconfirmed } from '../common/rejection.ts';
import { isOn } from './switched-on.ts';

const STEPS_TOLD = 30;

const evaluatorRole = {
  name: 'evaluator',
  reply: z.object({ reason: remark, verdict: z.enum(['confirmed', 'rejected', 'impossible']) }),
};

const ownSettings = {
  verify: setting(z.boolean().optional(), {
    help: 'check a claim of success before accepting it (on with a plan, unless --no-verify)',
    can: onIsTighter,
  }),
};

/** The evaluator checks a claim of success against a fresh screen and what the calls did. */
export const verification: ExtensionDefinition<typeof ownSettings> = {
  group: 'Planning',
  settings: ownSettings,
  create({ settings, run }) {
    if (!run) return undefined;
    const reject = boundedRejection();
    return {
      async review(claim) {
        if (claim.status !== 'done' || !isOn(settings.verify, run)) return claim;
        try {
          const vars = { answer: escapeTags(claim.answer) };
          const { verdict, reason } = await consult(run, evaluatorRole, { vars, steps: STEPS_TOLD });
          run.emit({ type: 'judged', role: evaluatorRole.name, verdict, reason });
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
