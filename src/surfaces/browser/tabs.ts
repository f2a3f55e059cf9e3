import type { Protocol } from 'devtools-protocol';
import { type Browser, ignore, ProtocolError, type Session } from './cdp/connection.ts';
import { Tab, type TabOptions } from './tab.ts';
import { until } from './until.ts';

const OPEN_MS = 30_000;

interface TabEntry {
  id: string;
  sessionId: string;
  session: Session;
  opener?: string | undefined;
  /** Absent for a tab of the user's that we have not worked in. */
  tab?: Tab;
  /** It was opened by us, or by a page that we work in. */
  isOurs: boolean;
}

type Attached = Protocol.Target.AttachedToTargetEvent;

/** The tab sets of each browser, which share its one stream of new tabs. */
const claimants = new WeakMap<Browser, Set<Tabs>>();

/** The tabs of one browser context. This is where browser-level commands about tabs are sent. */
export class Tabs {
  readonly entries: TabEntry[] = [];
  readonly #browser: Browser;
  readonly #contextId: string | undefined;
  readonly #options: TabOptions;
  readonly #stops: (() => void)[];
  /** The tabs that have been in front, the current one last. */
  #visited: TabEntry[] = [];

  /** With no `contextId`, these are the tabs of the user's own profile. */
  constructor(browser: Browser, contextId: string | undefined, options: TabOptions) {
    this.#browser = browser;
    this.#contextId = contextId;
    this.#options = options;
    this.#stops = [
      this.#root.on('Inspector.detached', () => {
        for (const entry of [...this.entries]) this.#drop(entry);
      }),
      this.#root.on('Target.detachedFromTarget', ({ sessionId }) => {
        const entry = this.entries.find((one) => one.sessionId === sessionId);
        if (entry) this.#drop(entry);
      }),
    ];
  }

  get #root(): Session {
    return this.#browser.connection.root;
  }

  get current(): Tab | undefined {
    return this.#visited.at(-1)?.tab;
  }

  get currentEntry(): TabEntry | undefined {
    return this.#visited.at(-1);
  }

  async start(): Promise<void> {
    const others = claimants.get(this.#browser);
    const all = (others ?? new Set()).add(this);
    claimants.set(this.#browser, all);
    const attaching = others ? undefined : this.#attachToNewTabs(all);
    // Our own browser has no tab to wait for, and takes commands in order.
    if (!this.#browser.isAttached) return void (await Promise.all([attaching, this.open()]));
    await attaching;
    if (others && all.size === 1 && !this.#browser.relay) await this.#attachAgain();
    const inFront = await this.#inFront();
    await (inFront ? this.switchTo(inFront) : this.open());
  }

  /** The current tab; another, or a new one, if that has closed. */
  async ensure(): Promise<Tab> {
    if (this.#browser.connection.lost) throw this.#browser.connection.lost;
    const fallback = this.entries.findLast(({ isOurs }) => isOurs);
    return this.current ?? (fallback ? this.switchTo(fallback) : this.open());
  }

  async open(): Promise<Tab> {
    const { targetId } = await this.#root.send('Target.createTarget', {
      url: 'about:blank',
      browserContextId: this.#contextId,
    });
    const find = (): TabEntry | undefined => this.entries.find(({ id }) => id === targetId);
    // In a shared profile, the first run claims every tab that has no opener.
    for (const other of claimants.get(this.#browser) ?? []) if (other !== this) other.#handOver(targetId, this);
    await until(() => find() ?? this.#browser.connection.lost, OPEN_MS);
    const entry = find();
    if (!entry) throw this.#browser.connection.lost ?? new ProtocolError('The new tab did not open.');
    entry.isOurs = true;
    const tab = await this.switchTo(entry);
    await tab.answer(tab.ready, OPEN_MS);
    return tab;
  }

  async switchTo(entry: TabEntry): Promise<Tab> {
    const isNew = !entry.tab;
    entry.tab ??= new Tab(entry.id, entry.session, this.#options);
    const isFirst = !this.#visited.length;
    this.#visited = [...this.#visited.filter((one) => one !== entry), entry];
    if (!isFirst) entry.session.send('Page.bringToFront').catch(ignore);
    if (isNew && !entry.isOurs) await entry.tab.adopt();
    return entry.tab;
  }

  /** Begins to work in a tab that the user has opened, and leaves it where it is. */
  async adopt(entry: TabEntry): Promise<void> {
    if (entry.tab) return;
    entry.tab = new Tab(entry.id, entry.session, this.#options);
    await entry.tab.adopt();
  }

  async close(entry: TabEntry): Promise<void> {
    this.#drop(entry);
    await this.#root.send('Target.closeTarget', { targetId: entry.id }).catch(ignore);
  }

  async list(): Promise<{ entry: TabEntry; number: number; title: string; url: string }[]> {
    const { targetInfos } = await this.#root.send('Target.getTargets');
    return this.entries.map((entry, index) => {
      const { title = '', url = '' } = targetInfos.find(({ targetId }) => targetId === entry.id) ?? {};
      return { entry, number: index + 1, title, url };
    });
  }

  /** Lets go of every tab, and leaves it open. */
  async release(): Promise<void> {
    for (const stop of this.#stops) stop();
    claimants.get(this.#browser)?.delete(this);
    for (const entry of this.entries) {
      entry.tab?.interrupt(new ProtocolError('The surface has closed.'));
      if (!this.#browser.isAttached) continue;
      await this.#root.send('Target.detachFromTarget', { sessionId: entry.sessionId }).catch(ignore);
    }
  }

  #attachToNewTabs(all: Set<Tabs>): Promise<void> {
    this.#root.on('Target.attachedToTarget', (event) => {
      if ([...all].some((tabs) => tabs.#claim(event, all))) return;
      this.#root.child(event.sessionId).send('Runtime.runIfWaitingForDebugger').catch(ignore);
    });
    const filter = [{ type: 'page' }];
    return this.#root.send('Target.setAutoAttach', {
      autoAttach: true,
      waitForDebuggerOnStart: true,
      flatten: true,
      filter,
    });
  }

  /** An earlier run has let go of the user's tabs, and the browser offers only new ones by itself. */
  async #attachAgain(): Promise<void> {
    const { targetInfos } = await this.#root.send('Target.getTargets', { filter: [{ type: 'page' }] });
    for (const { targetId } of targetInfos) {
      await this.#root.send('Target.attachToTarget', { targetId, flatten: true }).catch(ignore);
    }
  }

  async #inFront(): Promise<TabEntry | undefined> {
    const { relay } = this.#browser;
    // Asking each tab would make the extension attach to them all.
    if (relay) return this.entries.find(({ id }) => id === relay.front);
    const ask = async (entry: TabEntry): Promise<TabEntry> => {
      const { result } = await entry.session.send('Runtime.evaluate', { expression: 'document.visibilityState' });
      if (result.value !== 'visible') throw new Error('hidden');
      return entry;
    };
    let visible: TabEntry | null | undefined;
    Promise.any(this.entries.map(ask)).then(
      (entry) => (visible = entry),
      () => (visible = null),
    );
    await until(() => visible !== undefined, 2000);
    return visible ?? undefined;
  }

  #claim({ sessionId, targetInfo, waitingForDebugger }: Attached, all: Set<Tabs>): boolean {
    const { targetId: id, openerId: opener, browserContextId, url } = targetInfo;
    const owns = (tabs: Tabs): boolean => tabs.entries.some((entry) => entry.id === opener && entry.tab);
    if (this.#contextId ? browserContextId !== this.#contextId : !owns(this) && [...all].some(owns)) return false;
    if (url.startsWith('devtools:')) return false;
    const entry: TabEntry = {
      id,
      opener,
      sessionId,
      session: this.#root.child(sessionId),
      isOurs: !!this.#contextId || owns(this),
    };
    this.entries.push(entry);
    if (entry.isOurs) entry.tab = new Tab(id, entry.session, this.#options);
    else if (waitingForDebugger) entry.session.send('Runtime.runIfWaitingForDebugger').catch(ignore);
    // An extension cannot hold a new tab back, so its page may be there already.
    if (this.#browser.relay) entry.tab?.adopt().catch(ignore);
    return true;
  }

  #handOver(id: string, to: Tabs): void {
    const entry = this.entries.find((one) => one.id === id);
    if (!entry) return;
    to.entries.push(...this.entries.splice(this.entries.indexOf(entry), 1));
  }

  #drop(entry: TabEntry): void {
    if (!this.entries.includes(entry)) return;
    this.entries.splice(this.entries.indexOf(entry), 1);
    this.#visited = this.#visited.filter((one) => one !== entry);
    if (entry.tab) entry.tab.state = 'closed';
    entry.tab?.interrupt(new ProtocolError('The tab has closed.'));
  }
}
