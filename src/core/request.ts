import type { Message } from './message.ts';
import { Numeral } from './numeral.ts';

export const isReading = (method: string): boolean => /^(GET|HEAD|OPTIONS)$/.test(method);

export const ANTI_FORGERY = /csrf|xsrf|^(sectok|_wpnonce|sesskey|authenticity_token|form_?(key|token))$/i;
const COMMAND = /^(action\d?|do|op|cmd|task)$/i;
const ACT = /^(delete|remove|trash|revert|restore|approve|unsubscribe)/i;

/** Whether loading an address acts, though by GET. A site puts an anti-forgery token only on what does. */
export const addressActs = (url: string): boolean =>
  [...(URL.parse(url)?.searchParams ?? [])].some(
    ([name, value]) => value !== '' && (ANTI_FORGERY.test(name) || (COMMAND.test(name) && ACT.test(value))),
  );

/** A send: a form submission, a request other than GET, HEAD and OPTIONS, or a link that acts, which a call starts. */
export interface OutgoingRequest {
  method: string;
  url: string;
  /** The decoded body, or a GET form's query. JSON gives paths such as `user.0.name`; any other body, the name ''. */
  fields: [name: string, value: string][];
  /** It is a form's or a link's, so its answer is a page. */
  isForm: boolean;
  /** The names of the form's password fields. */
  passwords?: string[];
  /** The page will not read its answer, as with analytics. */
  isBeacon?: boolean;
}

export function flatFields(json: unknown, path: string[] = []): OutgoingRequest['fields'] {
  if (typeof json !== 'object' || json === null || json instanceof Numeral) return [[path.join('.'), String(json)]];
  return Object.entries(json).flatMap(([key, item]) => flatFields(item, [...path, key]));
}

export interface Sent extends OutgoingRequest {
  /** The status of its own answer, so 302 for a redirect. Null with no answer. */
  status: number | null;
  /** Where that answer redirects to. */
  location?: string | undefined;
  /** Why its answer did not arrive, or not whole: a network error, or `canceled`. */
  failure?: string | undefined;
}

/** Whether a page's address is that of a send by GET, which loading it would make again. */
export const wasSentTo = (address: string, sent: readonly Pick<Sent, 'method' | 'url'>[]): boolean =>
  sent.some(({ method, url }) => method === 'GET' && url === address.replace(/#.*/s, ''));

export interface SendWatcher {
  /** From now on, under later watchers too, the browser itself must not make a request a second time. */
  forbidsResends?: boolean;
  /** Whether a send may leave. It is held until then; without this, nothing is held. */
  allows?(request: OutgoingRequest): Promise<boolean>;
  /** Gets each send that left. Its `status` is filled in if the answer comes later. */
  left(sent: Sent): void;
  /** The call has reached a server in a way that is no send and could still act: by GET, or through a socket. */
  talked(): void;
}

/** Sees any request as it is on the wire. To stop it, it returns what the model is to be told. */
export type RequestFilter = (request: {
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string;
}) => Message | undefined;
