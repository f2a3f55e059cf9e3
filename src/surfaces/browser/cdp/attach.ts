import { once } from 'node:events';
import { ErrandError, errorCode, errorText } from '../../../core/errors.ts';
import { isLoopback } from '../../../util/network.ts';
import { activeSockets, usualDataFolders } from './active-port.ts';
import { type Browser, Connection, ignore } from './connection.ts';
import { makeScratch, removeScratch } from './scratch.ts';

const CONNECT_MS = 10_000;
/** A browser whose debugging was switched on in chrome://inspect holds the handshake until its user allows it. */
const APPROVAL_MS = 60_000;
const SWITCH_ON = 'Switch debugging on in chrome://inspect/#remote-debugging';

async function socketAddress(url: URL): Promise<string> {
  if (url.protocol.startsWith('ws')) return url.href;
  const response = await fetch(new URL(`/json/version${url.search}`, url), { signal: AbortSignal.timeout(CONNECT_MS) });
  const version = (await response.json().catch(ignore)) as { webSocketDebuggerUrl?: string } | undefined;
  if (version?.webSocketDebuggerUrl) return version.webSocketDebuggerUrl;
  // Such a browser serves no HTTP. Its socket is noted in its data folder.
  const noted = isLoopback(url) && activeSockets(usualDataFolders()).find(({ port }) => port === url.port);
  if (noted) return noted.href;
  if (response.status !== 404) throw new Error('what answers there is not a browser');
  return new URL('/devtools/browser', url.href.replace(/^http/, 'ws')).href;
}

function addressOf(given: string): URL {
  const isFolder = /^([/\\]|\.\.?[/\\]|[a-z]:[/\\])/i.test(given);
  if (given === 'auto' || isFolder) {
    const [noted] = activeSockets(isFolder ? [given] : usualDataFolders());
    if (noted) return noted;
    const place = isFolder ? given : "any browser's usual data folder";
    throw new ErrandError('setup', `There is no DevToolsActivePort in ${place}. ${SWITCH_ON}.`);
  }
  const full = /^\d+$/.test(given) ? `http://127.0.0.1:${given}` : given.replace(/^(?!\w+:\/\/)/, 'http://');
  if (URL.canParse(full)) return new URL(full);
  throw new ErrandError(
    'input',
    "--cdp takes an address such as http://127.0.0.1:9222, a browser's data folder, or auto.",
  );
}

function explain(error: unknown, { host, port }: URL): ErrandError {
  const said = errorCode((error as Error).cause) ?? errorText(error);
  const reason = said.endsWith('response: 404') ? 'what answers there is not a browser' : said;
  const advice = /response: 403|handshake has timed out/.test(said)
    ? 'If the browser asks whether to allow remote debugging, allow it.'
    : `Start it with --remote-debugging-port=${port || 9222} and a --user-data-dir. Or: ${SWITCH_ON}, and give --cdp auto.`;
  return new ErrandError('setup', `Cannot attach to a browser at ${host} (${reason}). ${advice}`, { cause: error });
}

/** Connects to a browser that the user started, and whose debugging is on. */
export async function attach(address: string): Promise<Browser> {
  const url = addressOf(address);
  try {
    const { WebSocket } = await import('ws');
    const handshakeTimeout = isLoopback(url) ? APPROVAL_MS : CONNECT_MS;
    const socket = new WebSocket(await socketAddress(url), { perMessageDeflate: false, handshakeTimeout });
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
    throw explain(error, url);
  }
}
