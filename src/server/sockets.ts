import type { Server } from 'node:http';
import { WebSocketServer } from 'ws';
import { checkHost } from './guards.ts';
import { acceptPanel } from './panel/relay-socket.ts';
import { refusalOf } from './refusal.ts';
import type { Services } from './services.ts';
import { acceptWatcher } from './stream-run.ts';

/** A screenshot of a large display is the longest message. */
const MAX_MESSAGE_BYTES = 64 * 2 ** 20;

/** Accepts the sockets of paired panels, and of pages that watch a run. */
export function serveSockets(server: Server, services: Services, token: string): { close(): void } {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  server.on('upgrade', (request, stream, head) => {
    try {
      checkHost(request.headers);
      const isPanel = request.url === '/panel/relay';
      const serve = isPanel ? acceptPanel(request, services) : acceptWatcher(request, services, token);
      sockets.handleUpgrade(request, stream, head, (socket) => void serve(socket));
    } catch (error) {
      const { status, message } = refusalOf(error);
      stream.on('error', () => {});
      stream.end(`HTTP/1.1 ${status} Refused\r\nconnection: close\r\n\r\n${message}`, () => stream.destroy());
    }
  });
  return {
    close() {
      for (const socket of sockets.clients) socket.terminate();
    },
  };
}
