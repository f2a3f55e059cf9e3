import { isUtf8 } from 'node:buffer';
import type { Protocol } from 'devtools-protocol';
import pTimeout from 'p-timeout';
import type { Body, ConsoleEntry, LoggedRequest } from '../../core/debugger.ts';
import { isReading } from '../../core/request.ts';
import { ignore, type Session } from './cdp/connection.ts';
import { fromBrowser, fromConsoleCall, fromException } from './console-text.ts';
import { bodyOf } from './request-fields.ts';

const MAX_ENTRIES = 500;
const MAX_BODY_BYTES = 2 ** 20;
const BODY_MS = 5000;
const ASSETS = ['Image', 'Font', 'Stylesheet', 'Script', 'Media', 'Manifest', 'TextTrack'];
const BUFFERS = {
  maxTotalBufferSize: 20 * MAX_BODY_BYTES,
  maxResourceBufferSize: MAX_BODY_BYTES,
  maxPostDataSize: MAX_BODY_BYTES,
};
const GONE: Body = { missing: 'gone' };

class Newest<Entry> {
  readonly entries: Entry[] = [];
  total = 0;

  add(entry: Entry): void {
    this.total++;
    if (this.entries.push(entry) > MAX_ENTRIES) this.entries.shift();
  }
}

interface Exchange extends LoggedRequest {
  sent: Body | undefined;
  /** Absent until the whole answer has come. */
  received?: () => Promise<Body>;
}

const asBody = (bytes: Buffer): Body => (isUtf8(bytes) ? { text: bytes.toString() } : { missing: 'binary' });

function responseBody(session: Session, requestId: string): Promise<Body> {
  const reply = pTimeout(session.send('Network.getResponseBody', { requestId }), { milliseconds: BODY_MS });
  return reply.then(
    ({ body, base64Encoded }) => (base64Encoded ? asBody(Buffer.from(body, 'base64')) : { text: body }),
    () => GONE,
  );
}

/** The console and the requests of every tab of a surface. */
export class PageLog {
  readonly console = new Newest<ConsoleEntry>();
  readonly requests = new Newest<Exchange>();
  /** By the browser's id. A frame's document may be asked for in one session and arrive in another. */
  readonly #open = new Map<string, Exchange>();

  watch(session: Session): Promise<unknown> {
    session.on('Runtime.consoleAPICalled', (call) => this.console.add(fromConsoleCall(call)));
    session.on('Runtime.exceptionThrown', ({ exceptionDetails }) => this.console.add(fromException(exceptionDetails)));
    session.on('Log.entryAdded', ({ entry }) => {
      // The list of requests tells of these.
      if (entry.source !== 'network' || !entry.networkRequestId) this.console.add(fromBrowser(entry));
    });
    session.on('Network.requestWillBeSent', (event) => this.#begin(event));
    session.on('Network.responseReceived', ({ requestId, response }) => this.#answer(requestId, response));
    session.on('Network.loadingFinished', ({ requestId }) => {
      const exchange = this.#close(requestId);
      if (!exchange) return;
      // The browser drops a page's bodies when it leaves the page, so those that explain a fault are taken now.
      const matters = !isReading(exchange.method) || (!exchange.isAsset && Number(exchange.status) >= 400);
      const taken = matters ? responseBody(session, requestId) : undefined;
      exchange.received = () => taken ?? responseBody(session, requestId);
    });
    session.on('Network.loadingFailed', ({ requestId, errorText, blockedReason, corsErrorStatus }) => {
      const exchange = this.#close(requestId);
      if (exchange) exchange.failure = corsErrorStatus?.corsError ?? blockedReason ?? errorText;
    });
    return Promise.all([session.send('Network.enable', BUFFERS), session.send('Log.enable')]).catch(ignore);
  }

  async bodies({ number }: LoggedRequest): Promise<{ sent?: Body | undefined; received?: Body | undefined }> {
    const exchange = this.requests.entries.find((one) => one.number === number);
    return { sent: exchange?.sent, received: await exchange?.received?.() };
  }

  #begin({ requestId, request, type = 'Other', redirectResponse }: Protocol.Network.RequestWillBeSentEvent): void {
    if (redirectResponse) this.#answer(requestId, redirectResponse);
    if (!/^https?:/.test(request.url) || request.url.endsWith('/favicon.ico')) return;
    const { method, url, headers, hasPostData, postDataEntries } = request;
    const exchange: Exchange = {
      number: this.requests.total + 1,
      method,
      url,
      isAsset: ASSETS.includes(type),
      requestHeaders: headers,
      responseHeaders: {},
      sent: postDataEntries ? asBody(bodyOf(request)) : hasPostData ? GONE : undefined,
    };
    this.requests.add(exchange);
    this.#open.set(requestId, exchange);
    // A request whose page has gone may never be heard of again.
    if (this.#open.size > MAX_ENTRIES) this.#open.delete(this.#open.keys().next().value ?? '');
  }

  #answer(id: string, { status, headers }: Protocol.Network.Response): void {
    Object.assign(this.#open.get(id) ?? {}, { status, responseHeaders: headers });
  }

  #close(id: string): Exchange | undefined {
    const exchange = this.#open.get(id);
    this.#open.delete(id);
    return exchange;
  }
}
