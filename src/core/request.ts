import type { Message } from './message.ts';

export const isReading = (method: string): boolean => /^(GET|HEAD|OPTIONS)$/.test(method);

/** A send: a form submission, or a request other than GET, HEAD and OPTIONS, that a call starts. */
export interface OutgoingRequest {
  method: string;
  url: string;
  /** The decoded body, or a GET form's query. JSON gives paths such as `user.0.name`; any other body, the name ''. */
  fields: [name: string, value: string][];
  /** The browser itself submits it, so its answer is a page. */
  isForm: boolean;
  /** The page will not read its answer, as with analytics. */
  isBeacon?: boolean;
}

export interface Sent extends OutgoingRequest {
  /** The status of its own answer, so 302 for a redirect. Null with no answer. */
  status: number | null;
}

export interface SendWatcher {
  /** Whether a send may leave. It is held until then; without this, nothing is held. */
  allows?(request: OutgoingRequest): Promise<boolean>;
  /** Gets each send that left. Its `status` is filled in if the answer comes later. */
  left(sent: Sent): void;
}

/** Sees any request as it is on the wire. To stop it, it returns what the model is to be told. */
export type RequestFilter = (request: {
  url: string;
  headers: Record<string, string>;
  body: string;
}) => Message | undefined;
