import ms from 'ms';
import { type Action, defineAction } from '../../core/action.ts';
import { ActionError, ErrandError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import type { RunExtensionHost } from '../common/extension-host.ts';
import { waitForUser } from '../common/wait-for-user.ts';
import { MAX_FACT_CHARACTERS } from './memory.ts';
import { forgetMemory, saveMemory, searchMemory } from './memory-calls.ts';
import type { Recollection } from './recollection.ts';
import { tell } from './tell.ts';
import { siteOf } from './worked-example.ts';

const RESULTS = 5;

function notSaved(error: unknown): never {
  if (!(error instanceof ErrandError)) throw error;
  throw new ActionError(message('errors/memory/not-saved', { reason: error.message }));
}

export function memoryActions({ run, user }: RunExtensionHost, recollection: Recollection): Action[] {
  const { memory } = recollection;
  const save = defineAction({
    ...saveMemory,
    effect: 'read',
    async run({ text, days }, { screen, signal }) {
      const said = run.operator.redact({ text, site: siteOf(screen.location) });
      if (said.text.length > MAX_FACT_CHARACTERS) {
        throw new ActionError(message('errors/memory/too-long', { limit: MAX_FACT_CHARACTERS }));
      }
      const expires = days && Math.round(Date.now() + days * ms('1d'));
      const memo = { ...said, kind: 'fact', source: 'agent', run: run.id, expires } as const;
      const { id, merged } = await recollection.save(memo, signal).catch(notSaved);
      return { says: [message('effects/memory/saved', { number: id, merged })], changed: true };
    },
  });
  const search = defineAction({
    ...searchMemory,
    effect: 'read',
    async run({ query }, { signal }) {
      const hits = await recollection.search(run.operator.redact(query), RESULTS, undefined, signal);
      return { says: hits.length > 0 ? tell(hits) : [message('effects/memory/no-match')] };
    },
  });
  const forget = defineAction({
    ...forgetMemory,
    effect: 'read',
    async run({ number }, { signal }) {
      const memo = memory.get(number);
      if (!memo) throw new ActionError(message('errors/memory/unknown', { number }));
      // A page must not be able to talk the agent out of what the user wrote.
      const question = `The agent wants to forget your memory ${number}:\n${memo.text}\nForget it?`;
      if (memo.data.source === 'user' && !(user.confirm && (await waitForUser(user.confirm, question, signal)))) {
        throw new ActionError(message('errors/memory/users-own', { number }));
      }
      memory.forget([number]);
      return { says: [message('effects/memory/forgotten', { number })], changed: true };
    },
  });
  return [save, search, forget];
}
