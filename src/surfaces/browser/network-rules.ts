import type { Protocol } from 'devtools-protocol';
import pTimeout from 'p-timeout';
import { ErrandError } from '../../core/errors.ts';
import { hostMatches } from '../../core/host-pattern.ts';
import type { Message } from '../../core/message.ts';
import type { RequestFilter, SendWatcher } from '../../core/request.ts';
import { proxiesWithSignIn } from '../../util/network.ts';
import { AddressPolicy } from './addresses.ts';
import { ignore, type Session } from './cdp/connection.ts';
import { bodyOf } from './request-fields.ts';
import { SEND_TYPES, Sends } from './sends.ts';
import type { BrowserSettings } from './settings.ts';

/** A frozen page does not confirm new rules, and must not hold up the call that would leave it. */
const UPDATE_MS = 5000;

interface Credentials {
  username: string;
  password: string;
}

export function parseProxy(proxy: string | undefined): { server: string; credentials?: Credentials } | undefined {
  if (!proxy) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.host || !/^(https?|socks[45]):$/.test(url.protocol)) {
    throw new ErrandError('input', '--proxy takes an http, https or socks5 address, such as http://host:3128.');
  }
  const server = `${url.protocol}//${url.host}`;
  if (!url.username) return { server };
  const decode = (text: string): string => decodeURIComponent(text.replace(/%(?![\da-f]{2})/gi, '%25'));
  return { server, credentials: { username: decode(url.username), password: decode(url.password) } };
}

/** Holds each request that a rule is about until it has been checked, and answers requests for credentials. */
export class NetworkRules {
  readonly policy: AddressPolicy;
  readonly sends: Sends = new Sends(() => this.#holdsAll || this.#holdsSends);
  /** While set, every document is answered with an empty page. */
  answersBlank = false;
  readonly #proxy: Credentials | undefined;
  /** The browser finds the environment's proxies by itself, but drops the names and passwords in them. */
  readonly #usualProxies: ReturnType<typeof parseProxy>[];
  readonly #sites: (Credentials & { host: string })[];
  readonly #filters = new Set<RequestFilter>();
  readonly #onFiltered: (reason: Message) => void;
  readonly #sessions = new Set<Session>();
  #forbidsResends = false;
  /** How to stop each request that is being decided. */
  readonly #undecided = new Set<() => Promise<unknown>>();

  constructor({ allowHost, proxy, basicAuth }: BrowserSettings, onFiltered: (reason: Message) => void) {
    this.#onFiltered = onFiltered;
    this.policy = new AddressPolicy(allowHost);
    this.#proxy = parseProxy(proxy)?.credentials;
    this.#usualProxies = proxy ? [] : proxiesWithSignIn(process.env).map(parseProxy);
    this.#sites = basicAuth.map((entry) => {
      const [, username = '', password = '', host = ''] = /^([^:]+):(.*)@([^@]+)$/.exec(entry) ?? [];
      return { username, password, host };
    });
  }

  get #holdsSends(): boolean {
    return this.sends.watcher?.allows !== undefined;
  }

  get #holdsAll(): boolean {
    const signsIn = this.#proxy !== undefined || this.#usualProxies.length > 0;
    return signsIn || this.#sites.length > 0 || this.#filters.size > 0;
  }

  async watchSends(watcher: SendWatcher): Promise<void> {
    const isChange = !watcher.allows !== !this.sends.watcher?.allows || watcher.forbidsResends;
    this.#forbidsResends ||= watcher.forbidsResends ?? false;
    this.sends.watcher = watcher;
    if (isChange) await this.#update();
  }

  async addFilter(filter: RequestFilter): Promise<() => void> {
    this.#filters.add(filter);
    await this.#update();
    return () => {
      this.#filters.delete(filter);
      void this.#update();
    };
  }

  /** The browser would let them go when we leave it. */
  async stopUndecided(): Promise<void> {
    await Promise.all([...this.#undecided].map((stop) => stop()));
  }

  async #update(): Promise<void> {
    const updates = [...this.#sessions].map((session) =>
      this.enable(session).catch(() => this.#sessions.delete(session)),
    );
    await pTimeout(Promise.all(updates), { milliseconds: UPDATE_MS }).catch(ignore);
  }

  enable(session: Session): Promise<unknown> {
    this.#sessions.add(session);
    const types = this.#holdsSends ? SEND_TYPES : (['Document'] as const);
    const patterns = this.#holdsAll ? [{}] : types.map((resourceType) => ({ resourceType }));
    const bypass = this.policy.hosts.length > 0 || this.#holdsSends || this.#filters.size > 0;
    return Promise.all([
      // Always on: a request for credentials that nobody answers would hold the page for ever.
      session.send('Fetch.enable', { patterns, handleAuthRequests: true }),
      // A service worker could answer for a host without our seeing the request.
      bypass && session.send('Network.setBypassServiceWorker', { bypass }),
      // If a connection that it has used before drops, Chromium sends the request again, a POST too.
      this.#forbidsResends && session.send('Network.setExtraHTTPHeaders', { headers: { Connection: 'close' } }),
    ]);
  }

  enforce(session: Session, mainFrame: string, onBlocked: (url: URL, isPage: boolean) => void): void {
    this.sends.watch(session);
    session.on('Fetch.requestPaused', async (paused) => {
      const { requestId, request, resourceType, frameId } = paused;
      if (this.answersBlank) {
        const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
        const body = btoa('<link rel="icon" href="data:,">');
        return void session
          .send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body })
          .catch(ignore);
      }
      // This reason leaves the current page in place, where any other would show an error page.
      const stop = () => session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignore);
      const url = resourceType === 'Document' ? new URL(request.url) : undefined;
      if (url && /^(https?|file):$/.test(url.protocol) && !this.policy.allows(url)) {
        onBlocked(url, frameId === mainFrame);
        return stop();
      }
      if (this.#isFiltered(request)) {
        void this.sends.drop(paused);
        return stop();
      }
      this.#undecided.add(stop);
      const mayGo = await this.sends.admit(paused, frameId === mainFrame);
      this.#undecided.delete(stop);
      return mayGo ? session.send('Fetch.continueRequest', { requestId }).catch(ignore) : stop();
    });
    const answered = new Set<string>();
    session.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
      const asking = this.#proxy ?? this.#usualProxies.find((one) => one?.server === origin)?.credentials;
      const known = source === 'Proxy' ? asking : this.#sites.find(({ host }) => hostMatches(host, origin));
      const attempt = `${source} ${requestId}`;
      const authChallengeResponse: Protocol.Fetch.AuthChallengeResponse =
        known && !answered.has(attempt)
          ? { response: 'ProvideCredentials', username: known.username, password: known.password }
          : { response: 'CancelAuth' };
      answered.add(attempt);
      session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
    });
  }

  #isFiltered(request: Protocol.Network.Request): boolean {
    for (const filter of this.#filters) {
      const url = request.url + (request.urlFragment ?? '');
      const { method, headers } = request;
      const reason = filter({ method, url, headers, body: bodyOf(request).toString() });
      if (!reason) continue;
      this.#onFiltered(reason);
      return true;
    }
    return false;
  }
}
