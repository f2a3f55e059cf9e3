import { z } from 'zod';
import { MalformedRoleReply } from '../../agent/bind-role.ts';
import { gather } from '../../agent/extension.ts';
import { userText } from '../../agent/step-request.ts';
import { escapeTags, type Message, mapText, message } from '../../core/message.ts';
import { printHeader } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import type { ExtensionDefinition, RunExtensionHost } from '../extension-host.ts';

const MAX_TASK_CHARACTERS = 4000;
const MAX_QUERY_CHARACTERS = 300;
const MAX_ADVICE_CHARACTERS = 1200;

const queryRole = { name: 'query', reply: z.object({ query: z.string() }) };
const fusionRole = { name: 'fusion', reply: z.object({ advice: z.string() }) };

/** Advice is a help, and a run goes on without it. */
function withoutReply(error: unknown): undefined {
  if (!(error instanceof MalformedRoleReply)) throw error;
}

async function advise({ role, context }: RunExtensionHost['run'], screen: Screen): Promise<Message[]> {
  const { extensions, operator, task: whole } = context();
  if (!extensions.some((extension) => extension.research)) return [];
  const task = userText(shorten(whole, MAX_TASK_CHARACTERS));
  const phrased = await role(queryRole)({ task, place: printHeader(screen) }).catch(withoutReply);
  const query = shorten(phrased?.query.trim() || whole, MAX_QUERY_CHARACTERS);
  const findings = mapText(
    operator.redact(await gather(extensions, (extension) => extension.research?.(query))),
    escapeTags,
  );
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
      recall(screen) {
        if (run.context().plan.inUse) given ??= advise(run, screen);
        return given ?? [];
      },
    };
  },
};
