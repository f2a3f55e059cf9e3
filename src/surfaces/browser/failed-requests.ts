import type { Protocol } from 'devtools-protocol';
import type { Message } from '../../core/message.ts';
import { isReading } from '../../core/request.ts';
import type { Session } from './cdp/connection.ts';
import { effect } from './faults.ts';

const MAX_WATCHED = 200;
const MAX_TOLD = 3;
/** A request for data that is younger than this has not been waited for. */
const SLOW_MS = 3000;

interface Watched {
  method: string;
  url: string;
  at: number;
  /** False for a send that turned out to be no call's, or was stopped. */
  counts(): boolean;
  status?: number;
  error?: string;
  /** The call that started it has ended. */
  isEarlier: boolean;
}

/** Tells of the requests that calls started and that failed or got no answer. A page often shows nothing of those. */
export class FailedRequests {
  readonly #watched = new Map<string, Watched>();

  watch(session: Session): void {
    session.on('Network.responseReceived', ({ requestId, response: { status } }) => this.#note(requestId, { status }));
    session.on('Network.loadingFailed', ({ requestId, canceled, errorText }) =>
      this.#note(requestId, { error: canceled ? 'canceled' : errorText.replace('net::', '') }),
    );
  }

  add(id: string, { method, url }: Protocol.Network.Request, isEarlier: boolean, counts = () => true): void {
    if (this.#watched.size >= MAX_WATCHED) this.#watched.delete(this.#watched.keys().next().value as string);
    // A query may hold a token, and says little.
    const address = url.replace(/[?#].*/s, '').replace(/^(\w+:\/\/)[^/]*@/, '$1');
    if (/^https?:/.test(url)) this.#watched.set(id, { method, url: address, at: performance.now(), counts, isEarlier });
  }

  beginCall(): void {
    for (const request of this.#watched.values()) request.isEarlier = true;
  }

  /** What has failed since the last taking. One that is still open is told once now, and again if it fails. */
  take(hasNavigated: boolean): Message[] {
    const failed = new Map<string, object>();
    for (const [id, request] of this.#watched) {
      const { method, url, status, error, isEarlier } = request;
      const isOpen = status === undefined && error === undefined;
      const isSend = !isReading(method);
      // A page drops a search that a newer one replaces, and all that it has open as it is left.
      const isLost = error === 'canceled' ? isSend && !hasNavigated : error !== undefined;
      const isSlow = isOpen && !isEarlier && (isSend || (!hasNavigated && performance.now() - request.at > SLOW_MS));
      const hasFailed = status === undefined ? isLost || isSlow : status >= 400;
      if (hasFailed && request.counts()) {
        failed.set(`${method} ${url} ${status}`, { method, url, status, error, earlier: isEarlier });
      }
      if (!isOpen || hasNavigated) this.#watched.delete(id);
    }
    const requests = [...failed.values()];
    const more = Math.max(0, requests.length - MAX_TOLD);
    return requests.length > 0 ? [effect('requests-failed', { requests: requests.slice(0, MAX_TOLD), more })] : [];
  }

  #note(id: string, outcome: Pick<Watched, 'status' | 'error'>): void {
    const request = this.#watched.get(id);
    if (request) Object.assign(request, outcome);
  }
}
