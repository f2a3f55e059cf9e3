import { isOpenToUs, listPages, type Page } from '../pages.ts';
import { AttachedTab } from './attached-tab.ts';

export type Loss = 'closed' | 'off-limits' | 'cancelled';

interface Listener {
  added(tab: AttachedTab): void;
  dropped(tab: AttachedTab): void;
  /** Chrome has detached from it, perhaps only for a moment. */
  interrupted(tab: AttachedTab): void;
  /** The work cannot go on: its tab was taken away. */
  lost(why: Loss): void;
}

/** A tab that appears this soon after a page asked for one is that page's pop-up. */
const POPUP_MS = 2000;

/** The user's tabs for the length of one task: which there are, and which the debugger is attached to. */
export class AttachedTabs {
  readonly all = new Map<number, AttachedTab>();
  readonly #serverPort: number;
  readonly #listener: Listener;
  readonly #openers = new Map<number, number>();
  readonly #closing = new Set<number>();
  /** The tabs that have been worked in, the current one last. */
  #visited: AttachedTab[] = [];
  #popup: { from: number; until: number } | undefined;
  #isReleased = false;

  constructor(serverPort: number, listener: Listener) {
    this.#serverPort = serverPort;
    this.#listener = listener;
    chrome.tabs.onCreated.addListener(this.#onCreated);
    chrome.tabs.onUpdated.addListener(this.refresh);
    chrome.tabs.onRemoved.addListener(this.refresh);
    chrome.debugger.onDetach.addListener(this.#onDetach);
  }

  /** Catches up with the browser, and returns all its pages. */
  readonly refresh = async (): Promise<Page[]> => {
    const pages = await listPages();
    if (this.#isReleased) return pages;
    const open = pages.filter(({ url }) => isOpenToUs(url, this.#serverPort));
    for (const tab of this.all.values()) {
      if (!open.some(({ targetId }) => targetId === tab.targetId)) this.#drop(tab, pages);
    }
    for (const page of open) {
      const known = this.all.get(page.tabId);
      if (known) Object.assign(known, { title: page.title, url: page.url });
      else this.#add(page);
    }
    return pages;
  };

  get current(): AttachedTab | undefined {
    return this.#visited.at(-1);
  }

  visit(tab: AttachedTab): void {
    this.#visited = [...this.#visited.filter((one) => one !== tab), tab];
  }

  expectPopup(from: number): void {
    this.#popup = { from, until: Date.now() + POPUP_MS };
  }

  close({ tabId }: AttachedTab): Promise<void> {
    this.#closing.add(tabId);
    return chrome.tabs.remove(tabId);
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    chrome.tabs.onCreated.removeListener(this.#onCreated);
    chrome.tabs.onUpdated.removeListener(this.refresh);
    chrome.tabs.onRemoved.removeListener(this.refresh);
    chrome.debugger.onDetach.removeListener(this.#onDetach);
    await Promise.all([...this.all.values()].map((tab) => tab.release()));
  }

  readonly #onCreated = ({ id = -1 }: chrome.tabs.Tab): void => {
    // Chrome also names an opener for a tab that the user opens, so only a page's own request counts.
    if (this.#popup && Date.now() < this.#popup.until) this.#openers.set(id, this.#popup.from);
    this.#popup = undefined;
    void this.refresh();
  };

  readonly #onDetach = async ({ tabId = -1 }: chrome.debugger.Debuggee, reason: string): Promise<void> => {
    if (reason === 'canceled_by_user') return this.#listener.lost('cancelled');
    const tab = this.all.get(tabId);
    if (!tab) return;
    this.#listener.interrupted(tab);
    const [isBack] = await Promise.all([tab.reattach(), this.refresh()]);
    const pages = await listPages();
    if (!isBack && !this.#isReleased && this.all.get(tabId) === tab) this.#drop(tab, pages);
  };

  #add(page: Page): void {
    const tab = new AttachedTab(page, this.all.get(this.#openers.get(page.tabId) ?? -1)?.targetId);
    this.#openers.delete(page.tabId);
    this.all.set(tab.tabId, tab);
    this.#listener.added(tab);
  }

  #drop(tab: AttachedTab, pages: Page[]): void {
    const wasCurrent = this.current === tab;
    const isGone = !pages.some(({ tabId }) => tabId === tab.tabId);
    this.#visited = this.#visited.filter((one) => one !== tab);
    this.all.delete(tab.tabId);
    void tab.release();
    // A pop-up that closes, as for signing in, hands the work back to its opener.
    const isExpected = this.#closing.has(tab.tabId) || (isGone && tab.openerId && this.#visited.length > 0);
    if (wasCurrent && !isExpected) this.#listener.lost(isGone ? 'closed' : 'off-limits');
    else this.#listener.dropped(tab);
  }
}
