import { z } from 'zod';
import { defineAction } from '../../core/action.ts';
import { message } from '../../core/message.ts';
import { setting } from '../../core/setting.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { waitForUser } from '../common/wait-for-user.ts';

const askUser = { name: 'ask_user', args: z.object({ question: z.string().trim().min(1) }) };

const ownSettings = {
  takeover: setting(z.boolean().default(true), { help: 'let the agent ask you questions', can: 'tune' }),
};

/** Lets the agent pause for an answer, or for the person to act on the surface themselves. */
export const takeover: ExtensionDefinition<typeof ownSettings> = {
  group: 'Run',
  settings: ownSettings,
  actions: [askUser],
  offer: (settings) => ({ actions: settings.takeover ? [askUser] : [] }),
  create({ settings, user, run }) {
    if (!run || !settings.takeover) return undefined;
    const action = defineAction({
      ...askUser,
      effect: 'change',
      does: 'ask-user',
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
