import { z } from 'zod';
import { userText } from '../../agent/step-request.ts';
import { defineAction } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { NO_STORE, rulesFolder } from '../../retrieval/store-paths.ts';
import type { ExtensionDefinition, ExtensionHost } from '../common/extension-host.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import { Behaviour, MAX_RULE_LENGTH } from './behaviour.ts';
import { behaviourMergeRole } from './merge-rule.ts';

type Owner = Pick<ExtensionHost, 'places' | 'settings' | 'prompts'>;

export function openBehaviour({ places, settings, prompts }: Owner): Behaviour {
  if (settings.memory === NO_STORE) {
    throw new ErrandError('input', '--memory none keeps no rules. Leave it out, or name a store.');
  }
  return new Behaviour(rulesFolder(places.home, settings.memory), () => prompts.render(message('behaviour')));
}

/** The rules as prompts get them. They are read at each use, as the user may edit them during a run. */
export function rulesOf(owner: Owner): () => string | undefined {
  const store = owner.settings.memory === NO_STORE ? undefined : openBehaviour(owner);
  return () => {
    const text = store?.rules();
    return text && userText(text.trim());
  };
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
