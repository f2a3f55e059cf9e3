import type { Evidence } from '../../core/surface.ts';
import type { Session } from './cdp/connection.ts';

const MAX_ENTRIES = 100;
const MAX_LENGTH = 1000;

/** Collects console errors and failed requests, up to a limit between two takings. */
export class EvidenceLog {
  #evidence: Evidence = { consoleErrors: [], failedRequests: [] };

  watch(session: Session): void {
    const urls = new Map<string, string>();
    session.on('Runtime.consoleAPICalled', ({ type, args }) => {
      if (type === 'error' || type === 'assert') this.#error(args.map((arg) => arg.description ?? arg.value).join(' '));
    });
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
      this.#error(exception?.description ?? `${text} ${exception?.value ?? ''}`);
    });
    session.on('Network.requestWillBeSent', ({ requestId, request }) => urls.set(requestId, request.url));
    session.on('Network.responseReceived', ({ response: { url, status } }) => {
      if (status >= 400 && !url.endsWith('/favicon.ico')) this.failedRequest(url, `HTTP ${status}`);
    });
    session.on('Network.loadingFinished', ({ requestId }) => urls.delete(requestId));
    session.on('Network.loadingFailed', ({ requestId, errorText, canceled, blockedReason }) => {
      if (!canceled) this.failedRequest(urls.get(requestId) ?? '', errorText || (blockedReason ?? 'failed'));
      urls.delete(requestId);
    });
  }

  failedRequest(url: string, reason: string): void {
    const { failedRequests } = this.#evidence;
    if (failedRequests.length < MAX_ENTRIES) failedRequests.push({ url: url.slice(0, MAX_LENGTH), reason });
  }

  take(): Evidence {
    const taken = this.#evidence;
    this.#evidence = { consoleErrors: [], failedRequests: [] };
    return taken;
  }

  #error(text: string): void {
    const { consoleErrors } = this.#evidence;
    if (consoleErrors.length < MAX_ENTRIES) consoleErrors.push(text.slice(0, MAX_LENGTH));
  }
}
