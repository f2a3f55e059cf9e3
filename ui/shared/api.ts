import type { InputOf, ReplyOf, RouteKey } from '../../src/server/api.ts';
import { faultInWords, plainWords } from './plain-words.ts';

export type { InputOf, ReplyOf };

/** `status` is 0 when the server could not be reached. */
export class ApiError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

interface Connection {
  /** Empty for the page's own. */
  origin: string;
  token: string;
  /** Hears each request's status, which is 0 if the server was not reached. */
  onStatus?(status: number): void;
}

/** As long as the slowest model call may take. */
const DEADLINE_MS = 15 * 60_000;

export function createApi({ origin, token, onStatus }: Connection) {
  /** The response to a route, for those that reply with something other than JSON. `init.body` is a file to upload. */
  async function open<Key extends RouteKey>(key: Key, input: InputOf<Key>, init: RequestInit = {}): Promise<Response> {
    const [method = '', pattern = ''] = key.split(' ');
    const fields = new Map<string, unknown>(Object.entries(input).filter(([, value]) => value !== undefined));
    const path = pattern.replace(/:(\w+)/g, (_, name: string) => {
      const value = String(fields.get(name));
      fields.delete(name);
      return encodeURIComponent(value);
    });
    const inQuery = method === 'GET' || init.body !== undefined;
    const query = new URLSearchParams(inQuery ? [...fields].map(([name, value]) => [name, `${value}`]) : []);
    let response: Response;
    try {
      response = await fetch(`${origin}/api${path}${query.size > 0 ? `?${query}` : ''}`, {
        method,
        body: inQuery ? init.body : JSON.stringify(Object.fromEntries(fields)),
        headers: {
          authorization: `Bearer ${token}`,
          prefer: 'faults',
          'content-type': 'application/json',
          ...init.headers,
        },
        signal: init.signal ?? AbortSignal.timeout(DEADLINE_MS),
      });
    } catch (error) {
      if (init.signal?.aborted) throw error;
      onStatus?.(0);
      throw new ApiError(0, 'Errand’s server does not answer. Start it again.');
    }
    onStatus?.(response.status);
    if (response.ok) return response;
    const refusal = await response.json().catch(() => ({}));
    const words = refusal.faults?.map(faultInWords).join(' ') ?? plainWords(refusal.error ?? '');
    throw new ApiError(response.status, words || `The server answered ${response.status}.`);
  }

  async function call<Key extends RouteKey>(
    key: Key,
    input: InputOf<Key>,
    signal?: AbortSignal,
  ): Promise<ReplyOf<Key>> {
    const deadline = signal && AbortSignal.any([signal, AbortSignal.timeout(DEADLINE_MS)]);
    return (await open(key, input, { signal: deadline })).json();
  }

  /** For a route whose body is a file. */
  async function upload<Key extends RouteKey>(key: Key, input: InputOf<Key>, body: BodyInit): Promise<ReplyOf<Key>> {
    return (await open(key, input, { body, headers: { 'content-type': 'application/octet-stream' } })).json();
  }

  /** A socket cannot send a header, so the token goes as a subprotocol. */
  const socket = (path: string): WebSocket =>
    new WebSocket(`${(origin || location.origin).replace(/^http/, 'ws')}/api${path}`, [
      'errand',
      encodeURIComponent(token),
    ]);

  return { open, call, upload, socket };
}

export type Api = ReturnType<typeof createApi>;
