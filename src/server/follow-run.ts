import { journalAfter, type LightEvent } from '../runs/follow-journal.ts';
import { refusalOf } from './refusal.ts';
import type { RunState } from './schemas.ts';
import type { Services } from './services.ts';

/** Another process's run gives no sign, so its journal is looked at this often. */
const POLL_MS = 250;
const HEARTBEAT_MS = 10_000;

export interface RunNews {
  /** Each with its offset in the journal, from which a reader can go on. */
  events: [event: LightEvent, next: number][];
  /** Absent if it is as it was. */
  state?: RunState;
}

/** A run's journal from `offset`, then all that follows, until it ends. */
export async function* followRun(
  { runs, home }: Services,
  run: string,
  offset: number,
  signal: AbortSignal,
): AsyncGenerator<RunNews> {
  const news = runs.own(run)?.news;
  let wake = () => {};
  const onNews = () => wake();
  let [next, task] = [offset, ''];
  let told = { state: '', at: 0 };
  news?.on('news', onNews);
  signal.addEventListener('abort', onNews);
  try {
    while (!signal.aborted) {
      const woken = new Promise<void>((resolve) => {
        wake = resolve;
      });
      // The state is read first, so that `ended` is never sent ahead of an event.
      const state = runs.stateOf(run);
      task = state.task;
      const events = [...journalAfter(home, run, next)];
      next = events.at(-1)?.[1] ?? next;
      const json = JSON.stringify(state);
      const isDue = json !== told.state || Date.now() - told.at >= HEARTBEAT_MS;
      if (isDue) told = { state: json, at: Date.now() };
      if (isDue || events.length > 0) yield { events, ...(isDue && { state }) };
      if (state.phase === 'ended') return;
      const timer = setTimeout(onNews, news ? HEARTBEAT_MS : POLL_MS);
      await woken;
      clearTimeout(timer);
    }
  } catch (error) {
    yield { events: [], state: { task, phase: 'ended', error: refusalOf(error).message } };
  } finally {
    news?.off('news', onNews);
  }
}
