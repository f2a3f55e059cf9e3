import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import { journalAfter } from '../runs/follow-journal.ts';
import { refusalOf } from './refusal.ts';
import type { Services } from './services.ts';

/** Another process's run gives no sign, so its journal is looked at this often. */
const POLL_MS = 250;
const HEARTBEAT_MS = 10_000;

/** A run's journal from `offset`, then all that follows, until it ends. An event's id is its offset in the journal. */
export function streamRun(context: Context, { runs, home }: Services, run: string, offset: number): Response {
  let state = runs.stateOf(run);
  const news = runs.own(run)?.news;
  return streamSSE(context, async (stream) => {
    let wake = () => {};
    const onNews = () => wake();
    let next = offset;
    let told = { state: '', at: 0 };
    news?.on('news', onNews);
    stream.onAbort(onNews);
    try {
      while (!stream.aborted) {
        const woken = new Promise<void>((resolve) => {
          wake = resolve;
        });
        // The state is read first, so that `ended` is never sent ahead of an event.
        state = runs.stateOf(run);
        let text = '';
        for (const [event, end] of journalAfter(home, run, next)) {
          text += `id: ${end}\ndata: ${JSON.stringify(event)}\n\n`;
          next = end;
        }
        const json = JSON.stringify(state);
        if (json !== told.state || Date.now() - told.at >= HEARTBEAT_MS) {
          text += `event: state\ndata: ${json}\n\n`;
          told = { state: json, at: Date.now() };
        }
        if (text) await stream.write(text);
        if (state.phase === 'ended') return;
        const timer = setTimeout(onNews, news ? HEARTBEAT_MS : POLL_MS);
        await woken;
        clearTimeout(timer);
      }
    } catch (error) {
      const data = JSON.stringify({ task: state.task, phase: 'ended', error: refusalOf(error).message });
      await stream.writeSSE({ event: 'state', data });
    } finally {
      news?.off('news', onNews);
    }
  });
}
