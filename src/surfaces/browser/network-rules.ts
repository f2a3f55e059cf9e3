import type { Protocol } from 'devtools-protocol';
import { ErrandError } from '../../core/errors.ts';
import { hostMatches } from '../../core/host-pattern.ts';
import { AddressPolicy } from './addresses.ts';
import { ignore, type Session } from './cdp/connection.ts';
import type { BrowserSettings } from './settings.ts';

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

/** Holds each request for a document until its address has been checked, and answers requests for credentials. */
export class NetworkRules {
  readonly policy: AddressPolicy;
  /** While set, every document is answered with an empty page. */
  answersBlank = false;
  readonly #proxy: Credentials | undefined;
  readonly #sites: (Credentials & { host: string })[];

  constructor({ allowHost, proxy, basicAuth }: BrowserSettings) {
    this.policy = new AddressPolicy(allowHost);
    this.#proxy = parseProxy(proxy)?.credentials;
    this.#sites = basicAuth.map((entry) => {
      const [, username = '', password = '', host = ''] = /^([^:]+):(.*)@([^@]+)$/.exec(entry) ?? [];
      return { username, password, host };
    });
  }

  enable(session: Session): Promise<unknown> {
    const hasCredentials = this.#proxy !== undefined || this.#sites.length > 0;
    const patterns: Protocol.Fetch.RequestPattern[] = [hasCredentials ? {} : { resourceType: 'Document' }];
    return Promise.all([
      // Always on: a request for credentials that nobody answers would hold the page for ever.
      session.send('Fetch.enable', { patterns, handleAuthRequests: true }),
      // A service worker could answer for a host without our seeing the request.
      this.policy.hosts.length && session.send('Network.setBypassServiceWorker', { bypass: true }),
    ]);
  }

  enforce(session: Session, onBlocked: (url: URL, frameId: string) => void): void {
    session.on('Fetch.requestPaused', ({ requestId, request, resourceType, frameId }) => {
      if (this.answersBlank) {
        const responseHeaders = [{ name: 'content-type', value: 'text/html' }];
        const body = btoa('<link rel="icon" href="data:,">');
        return void session
          .send('Fetch.fulfillRequest', { requestId, responseCode: 200, responseHeaders, body })
          .catch(ignore);
      }
      const url = resourceType === 'Document' ? new URL(request.url) : undefined;
      if (!url || !/^(https?|file):$/.test(url.protocol) || this.policy.allows(url)) {
        return void session.send('Fetch.continueRequest', { requestId }).catch(ignore);
      }
      onBlocked(url, frameId);
      // This reason leaves the current page in place, where any other would show an error page.
      session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' }).catch(ignore);
    });
    const answered = new Set<string>();
    session.on('Fetch.authRequired', ({ requestId, authChallenge: { source, origin } }) => {
      const known = source === 'Proxy' ? this.#proxy : this.#sites.find(({ host }) => hostMatches(host, origin));
      const attempt = `${source} ${requestId}`;
      const authChallengeResponse: Protocol.Fetch.AuthChallengeResponse =
        known && !answered.has(attempt)
          ? { response: 'ProvideCredentials', username: known.username, password: known.password }
          : { response: 'CancelAuth' };
      answered.add(attempt);
      session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(ignore);
    });
  }
}
