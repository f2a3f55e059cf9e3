import type { IncomingMessage } from 'node:http';
import type { Context } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { WebSocket } from 'ws';
import { followRun } from './follow-run.ts';
import { checkOrigin, checkToken } from './guards.ts';
import { Refusal } from './refusal.ts';
import type { Services } from './services.ts';

/** As server-sent events. An event's id is its offset in the journal. */
export function streamRun(context: Context, services: Services, run: string, offset: number): Response {
  services.runs.stateOf(run);
  return streamSSE(context, async (stream) => {
    const leaving = new AbortController();
    stream.onAbort(() => leaving.abort());
    for await (const { events, state } of followRun(services, run, offset, leaving.signal)) {
      const blocks = events.map(([event, end]) => `id: ${end}\ndata: ${JSON.stringify(event)}\n\n`);
      await stream.write(blocks.join('') + (state ? `event: state\ndata: ${JSON.stringify(state)}\n\n` : ''));
    }
  });
}

/**
 * The same over a socket, for the studio. A browser has six connections to a server for all its tabs, and a socket
 * takes none of them. It cannot send a header, so the token is its second subprotocol.
 */
export function acceptWatcher({ headers, url = '' }: IncomingMessage, services: Services, token: string) {
  const [, run, offset] = /^\/api\/runs\/(\w[\w-]{0,99})\/events\?after=(\d{1,15})$/.exec(url) ?? [];
  if (!run) throw new Refusal(404, 'There is no such socket.');
  checkOrigin(headers);
  checkToken({ authorization: `Bearer ${String(headers['sec-websocket-protocol']).split(/\s*,\s*/)[1]}` }, token);
  return async (socket: WebSocket): Promise<void> => {
    const leaving = new AbortController();
    socket.on('error', () => {}).on('close', () => leaving.abort());
    for await (const news of followRun(services, run, Number(offset), leaving.signal)) {
      await new Promise((sent) => socket.send(JSON.stringify(news), sent));
    }
    socket.close();
  };
}
