import { once } from 'node:events';
import { ErrandError, errorCode, errorText } from '../../../core/errors.ts';
import { type Browser, Connection, ignore } from './connection.ts';
import { makeScratch, removeScratch } from './scratch.ts';

const CONNECT_MS = 10_000;

async function socketAddress(url: URL): Promise<string> {
  if (url.protocol.startsWith('ws')) return url.href;
  const response = await fetch(new URL(`/json/version${url.search}`, url), { signal: AbortSignal.timeout(CONNECT_MS) });
  const version = (await response.json().catch(ignore)) as { webSocketDebuggerUrl?: string } | undefined;
  if (!version?.webSocketDebuggerUrl) throw new Error('what answers there is not a browser');
  return version.webSocketDebuggerUrl;
}

/** Connects to a browser that the user started with `--remote-debugging-port`. */
export async function attach(address: string): Promise<Browser> {
  const full = /^\d+$/.test(address) ? `http://127.0.0.1:${address}` : address.replace(/^(?!\w+:\/\/)/, 'http://');
  if (!URL.canParse(full)) throw new ErrandError('input', '--cdp takes an address such as http://127.0.0.1:9222.');
  const url = new URL(full);
  try {
    const { WebSocket } = await import('ws');
    const socket = new WebSocket(await socketAddress(url), { perMessageDeflate: false, handshakeTimeout: CONNECT_MS });
    await once(socket, 'open');
    const connection = new Connection((message) => socket.send(message));
    socket.on('message', (data) => connection.receive(String(data)));
    socket.on('error', ignore).on('close', () => connection.end());
    const scratch = makeScratch();
    const close = (): Promise<void> => {
      connection.end();
      socket.terminate();
      return removeScratch(scratch);
    };
    return { connection, isAttached: true, scratch, close };
  } catch (error) {
    const reason = errorCode((error as Error).cause) ?? errorText(error);
    throw new ErrandError(
      'setup',
      `Cannot attach to a browser at ${url.host} (${reason}). Start it with --remote-debugging-port=${url.port || 9222} and a --user-data-dir.`,
      { cause: error },
    );
  }
}
