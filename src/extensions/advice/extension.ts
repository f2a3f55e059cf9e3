import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { userText } from '../../agent/step-request.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';
import { printHeader } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionDefinition, HostedRun } from '../common/extension-host.ts';

const MAX_TASK_CHARACTERS = 4000;
const MAX_QUERY_CHARACTERS = 300;
const MAX_ADVICE_CHARACTERS = 1200;

const queryRole = { name: 'query', reply: z.object({ query: z.string() }) };
const fusionRole = { name: 'fusion', reply: z.object({ advice: z.string() }) };

/** Advice is a help, and a run goes on without it. */
function withoutReply(error: unknown): undefined {
  if (!(error instanceof MalformedRoleReply)) throw error;
}

async function advise({ role, extensions, operator, task: whole }: HostedRun, screen: Screen): Promise<Message[]> {
  if (!extensions.some((extension) => extension.research)) return [];
  const task = userText(shorten(whole, MAX_TASK_CHARACTERS));
  const phrased = await role(queryRole)({ task, place: printHeader(screen) }).catch(withoutReply);
  const query = shorten(phrased?.query.trim() || whole, MAX_QUERY_CHARACTERS);
  const found = await Promise.all(extensions.map((extension) => extension.research?.(query) ?? []));
  const findings = operator.admit(found.flat());
  if (findings.length === 0) return [];
  const advice = (await role(fusionRole)({ task, findings }).catch(withoutReply))?.advice.trim();
  return advice ? [message('memory/advice', { advice: escapeTags(shorten(advice, MAX_ADVICE_CHARACTERS)) })] : [];
}

/** Before the first plan, one role phrases a search and another merges what the extensions find into brief advice. */
export const advice: ExtensionDefinition = {
  create({ run }) {
    if (!run) return undefined;
    let given: Promise<Message[]> | undefined;
    return {
      prompt: (screen) => ({
        recall() {
          if (run.plan.inUse) given ??= advise(run, screen);
          return given ?? [];
        },
      }),
    };
  },
};
