import { createParser, type EventSourceMessage } from 'eventsource-parser';
import { useEffect, useState } from 'preact/hooks';
import { type Api, ApiError } from './api.ts';
import { type LightEvent, NO_RUN, type RunState, type RunView, withEvents } from './run-view.ts';

const RETRY_MS = 1000;
/** The server repeats the state every ten seconds, so a stream that is silent for longer is dead. */
const SILENCE_MS = 30_000;

/** Server-sent events, in the batches in which they arrive. EventSource cannot send a token. */
async function* batchesOf(response: Response): AsyncGenerator<EventSourceMessage[]> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const batch: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => batch.push(message) });
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader?.read()) {
    parser.feed(chunk.value);
    yield batch.splice(0);
  }
}

/** Follows a run to its end. After a lost connection it goes on from the last event that it had. */
async function watchRun(api: Api, run: string, show: (view: RunView) => void, signal: AbortSignal) {
  let view = NO_RUN;
  let lastId = '0';
  while (!signal.aborted) {
    const silence = new AbortController();
    const countSilence = () => setTimeout(() => silence.abort(), SILENCE_MS);
    let timer = countSilence();
    try {
      const init = { headers: { 'last-event-id': lastId }, signal: AbortSignal.any([signal, silence.signal]) };
      for await (const batch of batchesOf(await api.open('GET /runs/:run/events', { run }, init))) {
        clearTimeout(timer);
        timer = countSilence();
        const events: LightEvent[] = [];
        let { state } = view;
        for (const { id, event, data } of batch) {
          if (event === 'state') state = JSON.parse(data) as RunState;
          else events.push(JSON.parse(data));
          lastId = id ?? lastId;
        }
        view = { ...withEvents(view, events), state, offline: false };
        // The state follows the events so far, so a long run is drawn once and not piece by piece.
        if (state) show(view);
        if (state?.phase === 'ended') return;
      }
    } catch (error) {
      if (error instanceof ApiError && error.status !== 0) {
        const state: RunState = { task: view.state?.task ?? '', phase: 'ended', error: error.message };
        return show({ ...view, state, offline: false });
      }
    } finally {
      clearTimeout(timer);
    }
    if (signal.aborted) return;
    show({ ...view, offline: true });
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/** `rewatch` is for a run that has ended and then been resumed. */
export type WatchedRun = RunView & { rewatch(): void };

export function useRun(api: Api, run: string | undefined): WatchedRun {
  const [round, setRound] = useState(0);
  const [known, setKnown] = useState<{ run: string; view: RunView }>();
  useEffect(() => {
    const leaving = new AbortController();
    if (run) void watchRun(api, run, (view) => setKnown({ run, view }), leaving.signal);
    return () => leaving.abort();
  }, [api, run, round]);
  return { ...(known && known.run === run ? known.view : NO_RUN), rewatch: () => setRound(round + 1) };
}
