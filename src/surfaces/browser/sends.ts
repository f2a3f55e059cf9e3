import type { Protocol } from 'devtools-protocol';
import type { Effect } from '../../core/action.ts';
import { addressActs, isReading, type SendWatcher, type Sent } from '../../core/request.ts';
import type { Session } from './cdp/connection.ts';
import { FailedRequests } from './failed-requests.ts';
import { Holds } from './holds.ts';
import { type Author, FORM_REPORT, type FormReport, MARKS } from './hooks/channel.ts';
import { fieldsOf } from './request-fields.ts';
import { until } from './until.ts';

export const SEND_TYPES: Protocol.Network.ResourceType[] = ['Document', 'XHR', 'Fetch', 'Ping'];
/** How long the page's word on a request and the request itself may be apart. */
const REPORT_MS = 2000;
/** How long a call waits for the answer to a send that the page itself does not wait for. */
const ANSWER_MS = 500;
/** A shorter text could be in any request by chance. */
const MIN_TYPED = 4;

/** A request that may be a send, from the first word of it until its end. */
interface Flight {
  /** Undefined if it turns out to be no send. */
  send: Promise<Sent | undefined>;
  status: number | null;
  state: 'new' | 'left' | 'dropped';
  isOver: boolean;
}

const withoutQuery = (url: string): string => url.replace(/[?#].*/s, '');

const fits = (form: FormReport, url: string, isPost: boolean): boolean =>
  form.isPost === isPost && withoutQuery(form.action) === withoutQuery(url);

/** What the page's hooks and the driver know of a request. */
interface Origin extends Pick<Sent, 'isForm' | 'isBeacon' | 'passwords'> {
  author: Author;
}

const hasMark = ({ stack }: Protocol.Network.Initiator, mark: string): boolean =>
  stack?.callFrames.some(({ functionName }) => functionName === mark) ?? false;

function originOf(initiator: Protocol.Network.Initiator, type: Protocol.Network.ResourceType): Origin {
  const has = (mark: string) => hasMark(initiator, mark);
  const author = has(MARKS.page) ? 'page' : has(MARKS.person) ? 'person' : 'call';
  return { author, isForm: false, ...((type === 'Ping' || has(MARKS.beacon)) && { isBeacon: true }) };
}

/** A GET form puts its passwords in its address, which is kept. */
function withoutPasswords(address: string, names: string[] = []): string {
  const url = new URL(address);
  for (const name of names) if (url.searchParams.get(name)) url.searchParams.set(name, 'hidden');
  return url.href;
}

/** Tells the requests that calls start from the page's own, records them, and holds them if its watcher asks. */
export class Sends {
  readonly holds = new Holds();
  watcher: SendWatcher | undefined;
  /** How many have been refused. */
  refused = 0;
  #isActing = false;
  #hasActed = false;
  #forms: (FormReport & { at: number })[] = [];
  readonly #failures = new FailedRequests();
  readonly #typed = new Set<string>();
  readonly #flights = new Map<string, Flight>();
  /** Those that the current call has started. */
  #fresh: Flight[] = [];

  /** Whether the browser pauses every request that could be a send. If not, it has left when we hear of it. */
  readonly #arePaused: () => boolean;

  constructor(arePaused: () => boolean) {
    this.#arePaused = arePaused;
  }

  watch(session: Session): void {
    this.#failures.watch(session);
    session.on('Runtime.bindingCalled', ({ name, payload }) => name === FORM_REPORT && this.#note(JSON.parse(payload)));
    // The page reports no form in a shadow root, and the browser none that opens a tab.
    session.on('Page.frameRequestedNavigation', ({ reason, url }) => {
      const isPost = reason === 'formSubmissionPost';
      if (!reason.startsWith('formSubmission') || this.#formAt(url, isPost)) return;
      this.#note({ action: url, isPost, author: 'call' });
    });
    session.on('Network.requestWillBeSent', ({ requestId, request, type, initiator, redirectResponse }) => {
      if (redirectResponse) return this.#redirected(requestId, redirectResponse.status, request.url);
      // A document is always paused, and is taken up then.
      if (type === 'Document' || !type || !SEND_TYPES.includes(type)) return;
      const origin = originOf(initiator, type);
      if (isReading(request.method)) {
        if (origin.author !== 'call') return;
        const isOwn =
          this.#isActing && !origin.isBeacon && !hasMark(initiator, MARKS.poll) && request.method !== 'OPTIONS';
        if (isOwn) this.#failures.add(requestId, request, false);
        return this.#talked();
      }
      const flight = this.#flights.get(requestId) ?? this.#begin(requestId, request, origin);
      if (!origin.isBeacon) this.#failures.add(requestId, request, !this.#isActing, () => flight.state === 'left');
      if (!this.#arePaused()) void this.#leave(flight);
    });
    session.on('Network.responseReceived', ({ requestId, response }) => this.#answered(requestId, response.status));
    // This alone tells of an answer that the page may not read.
    session.on('Network.responseReceivedExtraInfo', (answer) => this.#answered(answer.requestId, answer.statusCode));
    session.on('Network.webSocketFrameSent', () => this.#talked());
    session.on('Network.loadingFinished', ({ requestId }) => this.#end(requestId));
    session.on('Network.loadingFailed', ({ requestId, canceled, errorText }) => {
      const failure = canceled ? 'canceled' : errorText.replace('net::', '');
      void this.#flights.get(requestId)?.send.then((send) => send && Object.assign(send, { failure }));
      this.#end(requestId);
    });
  }

  /** Makes a call, which may type `text`, and waits until what it sent is decided and, if soon, answered. */
  async during<Result>(text: unknown, signal: AbortSignal, call: () => Promise<Result>): Promise<Result> {
    if (typeof text === 'string' && text.trim().length >= MIN_TYPED) this.#typed.add(text.trim());
    this.#fresh = [];
    this.#failures.beginCall();
    this.#isActing = this.#hasActed = true;
    try {
      return await call();
    } finally {
      const isSettled = ({ state, status, isOver }: Flight) =>
        state === 'dropped' || (state === 'left' && (status !== null || isOver));
      await this.holds.until(() => signal.aborted || this.#fresh.every(isSettled), ANSWER_MS);
      this.#isActing = false;
    }
  }

  /** A call's effect, with word of the requests that have failed since the last one. */
  withFailures(effect: Effect): Effect {
    const failures = this.#failures.take(effect.navigated ?? false);
    return failures.length > 0 ? { ...effect, says: [...(effect.says ?? []), ...failures] } : effect;
  }

  /** Whether a paused request may go on. */
  async admit(paused: Protocol.Fetch.RequestPausedEvent, isPage: boolean): Promise<boolean> {
    const { request, resourceType: type, networkId: id = paused.requestId } = paused;
    const isDocument = type === 'Document';
    const allows = this.watcher?.allows;
    if (paused.redirectedRequestId || !SEND_TYPES.includes(type)) return true;
    const form = isDocument ? this.#formAt(request.url, request.method === 'POST') : undefined;
    this.#forms = this.#forms.filter((one) => one !== form);
    const isActingLink = isDocument && isPage && this.#isActing && addressActs(request.url);
    if (!form && !isActingLink && isReading(request.method)) {
      if (isDocument) this.#talked();
      return true;
    }
    // The page's own word on a request, which names its author, may come after the browser's.
    if (!isDocument) await until(() => this.#flights.has(id), REPORT_MS);
    const { author = 'call', passwords = [] } = form ?? {};
    const origin = { author, isForm: isDocument, ...(passwords.length > 0 && { passwords }) };
    const flight = this.#flights.get(id) ?? this.#begin(id, request, origin);
    // How a page's own address was answered is told with the page.
    if (isDocument && !isPage) this.#failures.add(id, request, !this.#isActing, () => flight.state === 'left');
    const send = await flight.send;
    // Only now is a body that was given as a blob known.
    if (send && !isDocument) send.fields = await fieldsOf(request);
    if (send && allows) {
      const { status: _, ...outgoing } = send;
      if (!(await this.holds.during(allows(outgoing)))) {
        flight.state = 'dropped';
        this.refused++;
        return false;
      }
    }
    await this.#leave(flight);
    return true;
  }

  /** A rule has stopped this request. */
  async drop({ request, networkId = '' }: Protocol.Fetch.RequestPausedEvent): Promise<void> {
    if (!isReading(request.method)) await until(() => this.#flights.has(networkId), REPORT_MS);
    const flight = this.#flights.get(networkId);
    if (flight?.state === 'new') flight.state = 'dropped';
  }

  #talked(): void {
    if (this.#isActing) this.watcher?.talked();
  }

  #note(form: FormReport): void {
    const at = performance.now();
    // One submission may be reported twice, and the spare report would pass a later link off as the form.
    const others = this.#forms.filter((one) => at - one.at < REPORT_MS && !fits(one, form.action, form.isPost));
    this.#forms = [...others, { ...form, at }];
  }

  #formAt(url: string, isPost: boolean): FormReport | undefined {
    return this.#forms.find((form) => fits(form, url, isPost) && performance.now() - form.at < REPORT_MS);
  }

  #begin(id: string, request: Protocol.Network.Request, { author, ...kind }: Origin): Flight {
    const isCalls = author === 'call' ? this.#hasActed : this.#isActing && (kind.isForm || author === 'person');
    const describe = async (): Promise<Sent | undefined> => {
      const fields = isCalls || (author === 'page' && this.#typed.size > 0) ? await fieldsOf(request) : [];
      // A page that saves by its own clock still sends what a call typed.
      const holdsTyped = () => [...this.#typed].some((text) => fields.some(([, value]) => value.includes(text)));
      if (isCalls || holdsTyped()) {
        const url = withoutPasswords(request.url, kind.passwords);
        return { method: request.method, url, fields, ...kind, status: flight.status };
      }
      flight.state = 'dropped';
      return undefined;
    };
    const flight: Flight = { send: Promise.resolve().then(describe), status: null, state: 'new', isOver: false };
    this.#flights.set(id, flight);
    if (this.#isActing) this.#fresh.push(flight);
    return flight;
  }

  async #leave(flight: Flight): Promise<void> {
    const send = await flight.send;
    if (!send || flight.state !== 'new') return;
    flight.state = 'left';
    this.watcher?.left(send);
  }

  #redirected(id: string, status: number, location: string): void {
    this.#answered(id, status);
    void this.#flights.get(id)?.send.then((send) => {
      if (send) send.location ??= location;
    });
  }

  #answered(id: string, status: number): void {
    const flight = this.#flights.get(id);
    if (!flight || flight.status !== null) return;
    flight.status = status;
    void flight.send.then((send) => send && Object.assign(send, { status }));
  }

  #end(id: string): void {
    const flight = this.#flights.get(id);
    if (!flight) return;
    flight.isOver = true;
    // The status of an answer that the page may not read can still come.
    setTimeout(() => this.#flights.delete(id), REPORT_MS).unref();
  }
}
