import { adviceEvent, type RunContext } from '../../agent/run-context.ts';
import type { EventBody, RunEvent } from '../../core/events.ts';
import { escapeTags, message } from '../../core/message.ts';
import { wasSentTo } from '../../core/request.ts';
import { readKeptState } from '../../extensions/kept-state/extension.ts';
import { recordedCalls } from '../../runs/recorded-calls.ts';
import { restoreHistory } from '../../runtime/restore-history.ts';
import type { Perform, RunParts } from '../../runtime/run-request.ts';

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

/** Brings the surface back to where the run was. Resolves to whether an address was loaded again. */
export function comeBack(
  { operator, settings, run }: RunParts,
  { at, afresh }: { at?: string; afresh?: boolean },
): Promise<boolean> {
  const state = !afresh && readKeptState(run.folder);
  // The user's own browser outlives a run, as a phone or a desktop does.
  const address = at ?? (settings.cdp ? undefined : (lastAddress(run.past) ?? settings.url));
  return operator.restore({ lastId: lastId(run.past), state, address }, run.signal);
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
  ({ message: words, at }: { message?: string; at?: string }): Perform =>
  async (parts, agent) => {
    const { run } = parts;
    const { past } = run;
    const notice = message('resume/resumed', { reopened: await comeBack(parts, { at }) });
    const news: EventBody[] = [
      ...(words?.trim() ? [hear(run.operator.redact(words.trim()), past, run)] : []),
      adviceEvent(run, notice),
    ];
    for (const body of news) run.emit(body);
    restoreHistory([...past, ...news.map((body) => ({ ...body, at: Date.now(), step: run.meter.steps }))], run);
    return agent();
  };
