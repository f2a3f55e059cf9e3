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
  if (!response || !reply)
    throw new Error(`Errand is not running on port ${port}. Start its server, or check the port.`);
  if (!response.ok) throw new Error(String(reply.error));
  return reply;
}

export async function pair(port: number, code: string): Promise<Pairing> {
  const { key } = await post<{ key: string }>(port, 'pair', { code });
  return { port, key };
}

const bytesOf = (text: string) => new TextEncoder().encode(text);
const hexOf = (bytes: ArrayBuffer): string =>
  [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, '0')).join('');

/** Any program could be listening on the port, and would get the key and the browser. */
async function checkServer({ port, key }: Pairing): Promise<void> {
  const { subtle } = crypto;
  const nonce = crypto.randomUUID();
  const digest = hexOf(await subtle.digest('SHA-256', bytesOf(`${location.origin} ${key}`)));
  const secret = await subtle.importKey('raw', bytesOf(digest), { name: 'HMAC', hash: 'SHA-256' }, false, ['sign']);
  const proof = hexOf(await subtle.sign('HMAC', secret, bytesOf(`${port} ${nonce}`)));
  const { proofs } = await post<{ proofs?: string[] }>(port, 'proof', { nonce });
  if (Array.isArray(proofs) && proofs.includes(proof)) return;
  throw new Error('This server does not know this panel. Pair it again with a code from "errand extension".');
}

export async function askStatus({ port, key }: Pairing): Promise<Status> {
  await checkServer({ port, key });
  const status = await post<Status>(port, 'status', { key });
  if (status.protocol === PROTOCOL) return status;
  throw new Error('This extension and the server are of different versions. Reload it at chrome://extensions.');
}

export const openRelay = ({ port, key }: Pairing): WebSocket =>
  new WebSocket(`ws://127.0.0.1:${port}/panel/relay`, [PROTOCOL, key]);
