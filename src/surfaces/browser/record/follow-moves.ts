import type { Protocol } from 'devtools-protocol';
import pRetry from 'p-retry';
import { ignore } from '../cdp/connection.ts';
import type { Tab } from '../tab.ts';
import type { Deed } from './report.ts';

const call = (name: string, ...args: string[]): Deed => ({ kind: 'call', name, keys: [], args });

const withoutFragment = (url: string): string => url.replace(/#.*/s, '');

/** Tells the navigations that a person starts with the browser's own bar and buttons from those that pages start. */
export class Moves {
  /** The address that the page has asked for since its last navigation, or `history` if it went back or forward. */
  asked: string | undefined;
  #started: (Protocol.Page.FrameStartedNavigatingEvent & { from: string }) | undefined;
  readonly #tab: Tab;

  /** `onMove` is called as each navigation arrives, so that it keeps its place among the steps. */
  constructor(tab: Tab, onMove: (deed: Promise<Deed | undefined>) => void) {
    const { session, id } = tab;
    this.#tab = tab;
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (frameId === id && disposition === 'currentTab') this.asked = url;
    });
    session.on('Page.frameStartedNavigating', (event) => {
      if (event.frameId === id) this.#started = { ...event, from: tab.loading.url };
    });
    // A download, or an answer with no content, leaves the page where it is.
    session.on('Network.loadingFailed', ({ requestId, canceled }) => {
      if (!canceled || requestId !== this.#started?.loaderId) return;
      this.#started = undefined;
      this.asked = undefined;
    });
    session.on('Page.frameNavigated', ({ frame }) => frame.id === id && onMove(this.#arrive()));
    session.on('Page.navigatedWithinDocument', ({ frameId, navigationType }) => {
      if (frameId !== id) return;
      const isTheOne = navigationType !== 'historyApi' && /[sS]ameDocument$/.test(this.#started?.navigationType ?? '');
      if (isTheOne) return onMove(this.#arrive());
      if (!this.#started && navigationType === 'fragment') this.asked = undefined;
    });
  }

  async #arrive(): Promise<Deed | undefined> {
    const [started, asked = ''] = [this.#started, this.asked];
    this.#started = undefined;
    this.asked = undefined;
    if (!started || !/^(https?|file):/.test(started.url)) return undefined;
    const { navigationType: type, url, from } = started;
    if (asked === 'history' ? /^(history|reload)/.test(type) : withoutFragment(asked) === withoutFragment(url))
      return undefined;
    if (type.startsWith('reload')) return call('reload');
    // Between two pages the browser refuses to tell.
    const read = () => this.#tab.session.send('Page.getNavigationHistory');
    const now = await pRetry(read, { retries: 8, minTimeout: 5 }).catch(ignore);
    if (type.startsWith('history')) {
      const isBack = now?.entries[now.currentIndex]?.url === url && now.entries[now.currentIndex + 1]?.url === from;
      return isBack ? call('back') : call('navigate', url);
    }
    // A frame of another site asks through the browser, which does not report that.
    const entry = now?.entries.findLast((one) => [one.url, one.userTypedURL].includes(url));
    return /^(link|form_submit)$/.test(entry?.transitionType ?? '') ? undefined : call('navigate', url);
  }
}
