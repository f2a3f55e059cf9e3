import type { RunContext } from '../../agent/run-context.ts';
import type { EventBody, RunEvent } from '../../core/events.ts';
import { escapeTags, message } from '../../core/message.ts';
import { wasSentTo } from '../../core/request.ts';
import type { RunExtensionHost } from '../../extensions/extension-host.ts';
import { readKeptState } from '../../extensions/kept-state/extension.ts';
import { recordedCalls } from '../../runs/recorded-calls.ts';
import type { Course } from '../../runtime/options.ts';
import { restoreHistory } from '../../runtime/restore-history.ts';

function lastId(past: readonly RunEvent[]): number {
  const shown = past.map((event) => (event.type === 'observed' ? event.screen : event.type === 'called' && event.text));
  const ids = [...shown.join('\n').matchAll(/\[(\d{1,9})\] \w+ "/g)];
  return ids.reduce((last, [, id]) => Math.max(last, Number(id)), 0);
}

/** Only an address that the user gave may be a file's. To load one that was a send would send it again. */
function lastAddress(past: readonly RunEvent[]): string | undefined {
  const places = past.map((event) =>
    event.type === 'observed' ? event.location : 'movedTo' in event && event.movedTo,
  );
  const sent = past.flatMap((event) => (event.type === 'called' && event.sent) || []);
  return places.findLast((place) => place && /^https?:/.test(place) && !wasSentTo(place, sent)) || undefined;
}

/** Brings the surface back to where the run was. Resolves to the address that was loaded again, if any. */
export async function comeBack(
  { surface, settings, run }: RunExtensionHost,
  { at, afresh }: { at?: string; afresh?: boolean },
): Promise<string | undefined> {
  surface.skipIds?.(lastId(run.past));
  const state = !afresh && readKeptState(run.folder);
  if (state) await surface.restoreState?.(state);
  // The user's own browser outlives a run, as a phone or a desktop does.
  const address = at ?? (settings.cdp ? undefined : (lastAddress(run.past) ?? settings.url));
  if (!address || !surface.visit) return undefined;
  await surface.visit(address, run.signal);
  return address;
}

/** The user's words answer the question that the run ended on, if it did. */
function hear(words: string, past: readonly RunEvent[], { prompts }: RunContext): EventBody {
  const last = recordedCalls(past).at(-1);
  if (!last || last.called || !last.call.startsWith('ask_user(')) return { type: 'steered', text: words };
  const text = prompts.render(message('effects/user-answered', { answer: escapeTags(words) }));
  return { type: 'called', call: last.call, ok: true, changed: true, text, ms: 0 };
}

/** Lets the agent go on from its journal, knowing what the break has cost. */
export const goOn =
  ({ message: words, at }: { message?: string; at?: string }): Course['conduct'] =>
  (agent, host) =>
  async (run, history) => {
    const { past } = host.run;
    const address = await comeBack(host, { at });
    const notice = message('resume/resumed', { reopened: address !== undefined });
    const news: EventBody[] = [
      ...(words?.trim() ? [hear(run.operator.redact(words.trim()), past, run)] : []),
      { type: 'advised', code: notice.prompt, text: run.prompts.render(notice) },
    ];
    for (const body of news) run.emit(body);
    restoreHistory([...past, ...news.map((body) => ({ ...body, at: Date.now(), step: run.meter.steps }))], run);
    return agent(run, history);
  };
