import type { Session } from './cdp/connection.ts';

/** A navigation that is asked for but never starts, such as a mailto: link's, is given up on after this long. */
const START_MS = 1000;

/** Follows a tab's navigations, and the loading of frames and code that no script's timer or request accounts for. */
export class Loading {
  url = 'about:blank';
  mimeType = '';
  hasHistory = false;
  /** How many documents the tab has shown. */
  commits = 0;
  /** Why the latest navigation failed, or the status it was answered with. */
  failure: string | undefined;
  status = 200;
  /** The server answered with something other than a page, most likely a download. */
  wasAbandoned = false;
  /** The page is the direct answer to a POST. */
  wasPosted = false;
  #isPosting = false;
  /** The address that the page last asked to open in a new tab. */
  popup: string | undefined;
  /** The frames and the scripts or style sheets that began to load during the action. */
  readonly parts = new Set<string>();
  /** The WebSockets that the page has open. */
  readonly sockets = new Set<string>();
  #navigatesUntil = 0;
  #documentRequest: string | undefined;

  constructor(session: Session, mainFrame: string) {
    const inMainFrame = (act: () => void) => (event: { frameId: string }) => event.frameId === mainFrame && act();
    const finish = inMainFrame(() => this.stopExpecting());
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (disposition === 'newTab' || disposition === 'newWindow') this.popup ??= url;
      if (frameId === mainFrame && disposition === 'currentTab' && !this.isNavigating) this.expect(START_MS);
    });
    session.on(
      'Page.frameStartedLoading',
      inMainFrame(() => this.expect()),
    );
    session.on('Page.frameStoppedLoading', finish);
    session.on('Page.downloadWillBegin', finish);
    session.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      if (frameId !== mainFrame) return;
      this.hasHistory ||= url !== this.url;
      this.url = url;
      if (!this.#documentRequest) this.stopExpecting();
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id !== mainFrame) return;
      this.hasHistory ||= this.url !== 'about:blank';
      this.url = frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? '');
      this.mimeType = frame.mimeType;
      if (!frame.unreachableUrl) this.failure = undefined;
      this.commits++;
      this.wasPosted = this.#isPosting;
      this.wasAbandoned = false;
      this.parts.clear();
      this.sockets.clear();
      this.stopExpecting();
    });
    session.on('Network.requestWillBeSent', ({ type, frameId, requestId, request }) => {
      if (type !== 'Document' || frameId !== mainFrame) return;
      this.#isPosting = request.method === 'POST';
      this.#documentRequest = requestId;
      this.expect();
    });
    session.on('Network.responseReceived', ({ requestId, response }) => {
      if (requestId !== this.#documentRequest) return;
      this.status = response.status;
      this.wasAbandoned = response.status !== 204 && response.status !== 205;
    });
    session.on('Network.loadingFailed', ({ requestId, errorText }) => {
      if (requestId !== this.#documentRequest) return;
      if (errorText === 'net::ERR_ABORTED') this.stopExpecting();
      else this.failure = errorText.replace('net::', '');
    });
  }

  /** Call for the tab's session and for each of its frames'. */
  watchParts(session: Session, mainFrame: string): void {
    session.on('Page.windowOpen', ({ url }) => {
      this.popup = url;
    });
    session.on('Network.requestWillBeSent', ({ type, frameId, requestId, loaderId }) => {
      // A worker's script has no loader, and its end is not reported here.
      const isPart =
        (type === 'Script' && loaderId !== '') ||
        type === 'Stylesheet' ||
        (type === 'Document' && frameId !== mainFrame);
      if (isPart) this.parts.add(requestId);
    });
    session.on('Network.webSocketCreated', ({ requestId }) => this.sockets.add(requestId));
    session.on('Network.webSocketClosed', ({ requestId }) => this.sockets.delete(requestId));
    session.on('Network.loadingFinished', ({ requestId }) => this.parts.delete(requestId));
    session.on('Network.loadingFailed', ({ requestId }) => this.parts.delete(requestId));
  }

  get isNavigating(): boolean {
    return performance.now() < this.#navigatesUntil;
  }

  expect(ms = Number.POSITIVE_INFINITY): void {
    this.#navigatesUntil = performance.now() + ms;
  }

  stopExpecting(): void {
    this.#navigatesUntil = 0;
    this.#documentRequest = undefined;
  }

  beginAction(): void {
    this.parts.clear();
    this.popup = undefined;
    this.failure = undefined;
    this.status = 200;
    this.wasAbandoned = false;
  }
}
