import { z } from 'zod';
import { defineAction } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { NO_STORE } from '../../retrieval/store-paths.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import { type Behaviour, MAX_RULE_LENGTH } from './behaviour.ts';
import { behaviourMergeRole } from './merge-rule.ts';
import { type RulesOwner, storedRules } from './rules-in-force.ts';

export function openBehaviour(owner: RulesOwner): Behaviour {
  const store = storedRules(owner);
  if (!store) throw new ErrandError('input', '--memory none keeps no rules. Leave it out, or name a store.');
  return store;
}

const proposeRule = { name: 'propose_rule', args: z.object({ rule: z.string().trim().min(1).max(MAX_RULE_LENGTH) }) };

function notSaved(error: unknown): never {
  throw error instanceof ErrandError
    ? new ActionError(message('errors/behaviour/not-saved', { reason: error.message }))
    : error;
}

/** The user's lasting rules. The agent may propose one, but only the user's yes saves it, so no page can plant one. */
export const behaviour: ExtensionDefinition = {
  actions: [proposeRule],
  offer: ({ memory }) => ({ actions: memory === NO_STORE ? [] : [proposeRule] }),
  create(host) {
    const { run, user } = host;
    if (!run || host.settings.memory === NO_STORE) return undefined;
    const store = openBehaviour(host);
    const action = defineAction({
      ...proposeRule,
      effect: 'read',
      async run({ rule }, { signal }) {
        if (!user.confirm) throw new ActionError(message('errors/behaviour/nobody-to-agree'));
        const proposal = await store.propose(rule, run.role(behaviourMergeRole), signal).catch(notSaved);
        const question = `The agent proposes a lasting rule, for this and later runs:\n${proposal.diff}\nSave it?`;
        if (proposal.diff && !(await waitForUser(user.confirm, question, signal))) {
          throw new ActionError(message('errors/behaviour/declined'));
        }
        try {
          store.accept(proposal);
        } catch (error) {
          notSaved(error);
        }
        return { says: [message('effects/behaviour/saved')], changed: true };
      },
    });
    return { actions: [action] };
  },
};
