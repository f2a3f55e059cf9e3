import { useEffect, useState } from 'preact/hooks';
import type { RunNews } from '../../src/server/follow-run.ts';
import { type Api, ApiError } from './api.ts';
import { NO_RUN, type RunState, type RunView, withEvents } from './run-view.ts';

const RETRY_MS = 1000;
/** The server repeats the state every ten seconds, so a socket that is silent for longer is dead. */
const SILENCE_MS = 30_000;

/** Resolves when the socket has closed or fallen silent. */
function listen(socket: WebSocket, hear: (news: RunNews) => void, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal.removeEventListener('abort', end);
      socket.onmessage = null;
      socket.close();
      resolve();
    };
    let timer = setTimeout(end, SILENCE_MS);
    signal.addEventListener('abort', end);
    socket.onclose = end;
    socket.onmessage = ({ data }) => {
      clearTimeout(timer);
      timer = setTimeout(end, SILENCE_MS);
      hear(JSON.parse(data));
    };
  });
}

/** Follows a run to its end. After a lost connection it goes on from the last event that it had. */
async function watchRun(api: Api, run: string, show: (view: RunView) => void, signal: AbortSignal) {
  let view = NO_RUN;
  let after = 0;
  const hear = ({ events, state = view.state }: RunNews) => {
    after = events.at(-1)?.[1] ?? after;
    const fresh = events.map(([event]) => event);
    view = { ...withEvents(view, fresh), state, offline: false };
    show(view);
  };
  while (!signal.aborted) {
    await listen(api.socket(`/runs/${encodeURIComponent(run)}/events?after=${after}`), hear, signal);
    if (signal.aborted || view.state?.phase === 'ended') return;
    // A socket does not tell why it was refused.
    const refusal = await api.call('GET /runs/:run', { run }, signal).catch((error: unknown) => error);
    if (signal.aborted) return;
    if (refusal instanceof ApiError && refusal.status !== 0) {
      const state: RunState = { task: view.state?.task ?? '', phase: 'ended', error: refusal.message };
      return show({ ...view, state, offline: false });
    }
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
  return { ...(known && known.run === run ? known.view : NO_RUN), rewatch: () => setRound((last) => last + 1) };
}
