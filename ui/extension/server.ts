import type { Status } from '../../src/server/panel/protocol.ts';
import type { Pairing } from './stored.ts';

const PROTOCOL: Status['protocol'] = 'errand-panel-1';
const ANSWER_MS = 5000;

async function post<Reply>(port: number, path: string, body: object): Promise<Reply> {
  const response = await fetch(`http://127.0.0.1:${port}/panel/${path}`, {
    method: 'POST',
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(ANSWER_MS),
  }).catch(() => undefined);
  const reply = await response?.json().catch(() => undefined);
  if (!response || !reply) throw new Error(`Errand is not running on port ${port}. Start it with "errand serve".`);
  if (!response.ok) throw new Error(String(reply.error));
  return reply;
}

export async function pair(port: number, code: string): Promise<Pairing> {
  const { key } = await post<{ key: string }>(port, 'pair', { code });
  return { port, key };
}

export async function askStatus({ port, key }: Pairing): Promise<Status> {
  const status = await post<Status>(port, 'status', { key });
  if (status.protocol === PROTOCOL) return status;
  throw new Error('This extension and the server are of different versions. Reload it at chrome://extensions.');
}

export const openRelay = ({ port, key }: Pairing): WebSocket =>
  new WebSocket(`ws://127.0.0.1:${port}/panel/relay`, [PROTOCOL, key]);
