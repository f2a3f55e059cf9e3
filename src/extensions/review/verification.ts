import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { fingerprint } from '../../agent/screen-change.ts';
import { Message, message } from '../../core/message.ts';
import { setting } from '../../core/setting.ts';
import { onIsTighter } from '../../core/tighter.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { boundedRejection, unconfirmed } from '../common/rejection.ts';
import { SafeAddresses } from './safe-addresses.ts';
import { isOn } from './switched-on.ts';

const ownSettings = {
  verify: setting(z.boolean().optional(), {
    help: 'check a claim of success before accepting it (on with a plan, unless --no-verify)',
    can: onIsTighter,
  }),
};

/** The evaluator checks a claim of success against what the run sent and saw, and what it reads for itself. */
export const verification: ExtensionDefinition<typeof ownSettings> = {
  group: 'Planning',
  settings: ownSettings,
  create({ settings, run }) {
    if (!run || settings.verify === false) return undefined;
    const reject = boundedRejection();
    const addresses = new SafeAddresses(run.evidence);
    const view = async () => fingerprint(await run.operator.current(run.signal));
    return {
      called: (result) => addresses.note(result),
      async review(claim) {
        if (claim.status !== 'done' || !isOn(settings.verify, run)) return claim;
        try {
          const before = await view();
          const { verdict, reason } = await (await import('./evaluate.ts')).evaluate(run, claim, addresses);
          run.emit({ type: 'judged', role: 'evaluator', verdict, reason });
          if (verdict === 'impossible') return { status: 'failed', answer: reason };
          const outcome = verdict === 'confirmed' ? claim : reject(claim, reason);
          // A phone is read by scrolling.
          const hasMoved = outcome instanceof Message && before !== (await view());
          return hasMoved ? message('errors/review/screen-moved', { rejection: outcome }) : outcome;
        } catch (error) {
          if (error instanceof MalformedRoleReply) return unconfirmed(claim, error.message);
          throw error;
        }
      },
    };
  },
};
