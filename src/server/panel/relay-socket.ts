import type { IncomingMessage } from 'node:http';
import type { WebSocket } from 'ws';
import type { Recording } from '../../scripts/record/recording.ts';
import { Connection, ignore } from '../../surfaces/browser/cdp/connection.ts';
import type { LiveRun } from '../live-run.ts';
import { Refusal, refusalOf } from '../refusal.ts';
import type { Services } from '../services.ts';
import { startAttachedRecording } from './attached-recording.ts';
import { startAttachedRun } from './attached-run.ts';
import { type FromPanel, fromPanel, PROTOCOL, type ToPanel } from './protocol.ts';
import { checkPaired } from './routes.ts';

/** The extension speaks every 20 s. */
const SILENCE_MS = 60_000;

/** A message of the panel's own. Any other frame is the browser's, and goes to the connection. */
function read(frame: string, connection: Connection): FromPanel | undefined {
  try {
    return frame.startsWith('!') ? fromPanel.parse(JSON.parse(frame.slice(1))) : void connection.receive(frame);
  } catch {
    throw new Refusal(400, 'The server cannot read the panel. Reload it at chrome://extensions.');
  }
}

/** One task, for as long as its socket is open. */
function serveTask(socket: WebSocket, services: Services): void {
  const connection = new Connection((text) => socket.send(text));
  const silence = setTimeout(() => socket.terminate(), SILENCE_MS).unref();
  let run: LiveRun | undefined;
  let recording: Recording | undefined;

  function send(message: ToPanel): void {
    socket.send(`!${JSON.stringify(message)}`);
    if (message.type === 'ended') socket.close();
  }

  function hear(message: FromPanel): void {
    if (message.type === 'record' && !run) recording ??= startAttachedRecording(services, message, connection, send);
    if (message.type === 'finish') recording?.stop();
    if (message.type === 'start' && !recording) run ??= startAttachedRun(services, message, connection, send);
    if (run?.state.phase === 'ended') return;
    // One that a script cannot take stays unread, as the panel shows.
    if (message.type === 'steer' && run?.takesMessages) run.steer(message.text);
    // The studio or another window may have answered first.
    if (message.type === 'answer' && run?.state.question?.id === message.question) {
      run.answer(message.question, message.answer);
    }
  }

  socket.on('message', (data) => {
    silence.refresh();
    try {
      const message = read(String(data), connection);
      if (message) hear(message);
    } catch (error) {
      send({ type: 'ended', outcome: { status: 'failed', answer: refusalOf(error).message } });
    }
  });
  socket.on('error', ignore).on('close', () => {
    clearTimeout(silence);
    run?.stop();
    recording?.stop();
    connection.end();
  });
}

/** Throws unless the request is a paired panel's. */
export function acceptPanel({ headers }: IncomingMessage, services: Services): (socket: WebSocket) => void {
  const [protocol, key = ''] = String(headers['sec-websocket-protocol']).split(/\s*,\s*/);
  checkPaired(services.home, headers, key);
  if (protocol !== PROTOCOL) throw new Refusal(400, `This server speaks ${PROTOCOL}.`);
  return (socket) => serveTask(socket, services);
}
