import { EventEmitter } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { ErrandError } from '../../../core/errors.ts';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** The browser, a tab or a frame, spoken to in the DevTools protocol. Whatever can relay it can implement this. */
export interface Session {
  send<Name extends keyof Commands>(
    method: Name,
    ...params: Commands[Name]['paramsType']
  ): Promise<Commands[Name]['returnType']>;
  /** Returns a function that stops listening. */
  on<Name extends keyof Events>(event: Name, listener: (...params: Events[Name]) => void): () => void;
  /** A session that this one has attached. */
  child(sessionId: string): Session;
}

/** The browser refused a command, most often because its document or tab has just gone. */
export class ProtocolError extends Error {
  override readonly name = 'ProtocolError';
}

/** For commands whose failure changes nothing for us. */
export const ignore = (): undefined => undefined;

interface Incoming {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: { sessionId?: string };
  result?: unknown;
  error?: { message: string };
}

interface Waiting {
  sessionId: string | undefined;
  method: string;
  /** The browser context that the command is about. */
  context: string | undefined;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** Matches replies to commands, and routes events, over any channel of text messages. */
export class Connection {
  /** Set once the browser is gone. */
  lost: ErrandError | undefined;
  readonly root = this.#session(undefined);
  readonly #write: (message: string) => void;
  readonly #waiting = new Map<number, Waiting>();
  readonly #events = new Map<string | undefined, EventEmitter>();
  #lastId = 0;

  constructor(write: (message: string) => void) {
    this.#write = write;
  }

  receive(text: string): void {
    const { id, sessionId, method, params, result, error }: Incoming = JSON.parse(text);
    if (id === undefined) {
      this.#events.get(sessionId)?.emit(method ?? '', params);
      if (method === 'Target.detachedFromTarget') this.#forget(params?.sessionId);
      return;
    }
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    if (error) waiting?.reject(new ProtocolError(error.message));
    else waiting?.resolve(result as never);
    // Chromium never answers what was asked of a context that has gone, and each such command would hold its whole run.
    if (waiting?.method === 'Target.disposeBrowserContext') this.#abandon(({ context }) => context === waiting.context);
  }

  end(): void {
    this.lost ??= new ErrandError('surface', 'The browser has closed or was killed. Try again to start a new one.');
    for (const { reject } of this.#waiting.values()) reject(this.lost);
    this.#waiting.clear();
    this.#events.get(undefined)?.emit('Inspector.detached', { reason: 'closed' });
  }

  #forget(sessionId: string | undefined): void {
    this.#events.delete(sessionId ?? '');
    this.#abandon((waiting) => waiting.sessionId === sessionId);
  }

  #abandon(isInVain: (waiting: Waiting) => boolean): void {
    for (const [id, waiting] of this.#waiting) {
      if (!isInVain(waiting)) continue;
      this.#waiting.delete(id);
      waiting.reject(new ProtocolError('The target has closed.'));
    }
  }

  #session(sessionId: string | undefined): Session {
    return {
      send: (method, ...[params]) =>
        new Promise((resolve, reject) => {
          if (this.lost) return reject(this.lost);
          const context = (params as { browserContextId?: string } | undefined)?.browserContextId;
          this.#waiting.set(++this.#lastId, { sessionId, method, context, resolve, reject });
          this.#write(JSON.stringify({ id: this.#lastId, method, params, sessionId }));
        }),
      on: (event, listener) => {
        const events = this.#events.get(sessionId) ?? new EventEmitter().setMaxListeners(0);
        const handler = listener as (...params: unknown[]) => void;
        this.#events.set(sessionId, events.on(event, handler));
        return () => void events.off(event, handler);
      },
      child: (childId) => this.#session(childId),
    };
  }
}

/** A running browser. */
export interface Browser {
  connection: Connection;
  /** It is the user's own: we work in their profile, and leave it running. */
  isAttached: boolean;
  /** Set if an extension or Playwright relays it. `front` is the tab to start in, if it may be worked in. */
  relay?: { front: string | undefined; isPlaywright?: boolean };
  /** A folder that lasts as long as the connection. */
  scratch: string;
  close(): Promise<void>;
}
