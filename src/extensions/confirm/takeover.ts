import { z } from 'zod';
import { defineAction } from '../../core/action.ts';
import { message } from '../../core/message.ts';
import type { ExtensionDefinition } from '../extension-host.ts';
import { waitForUser } from '../wait-for-user.ts';

const askUser = { name: 'ask_user', args: z.object({ question: z.string().trim().min(1) }) };

/** Lets the agent pause for an answer, or for the person to act on the surface themselves. */
export const takeover: ExtensionDefinition = {
  actions: [askUser],
  offer: (settings) => ({ actions: settings.takeover ? [askUser] : [] }),
  create({ settings, user, run }) {
    if (!run || !settings.takeover) return undefined;
    const action = defineAction({
      ...askUser,
      effect: 'change',
      // Calls queued behind a question were written without its answer.
      last: true,
      async run({ question }, { signal }) {
        const answer = await waitForUser(user.ask, question, signal);
        return { says: [message('effects/user-answered', { answer: answer.trim() })], changed: true };
      },
    });
    return { actions: [action] };
  },
};
