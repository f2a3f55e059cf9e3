import { ignore } from '../cdp/connection.ts';
import type { Tab } from '../tab.ts';
import type { Tabs } from '../tabs.ts';
import type { Deed } from './report.ts';

const POLL_MS = 20;
/** A tab that appears this soon after a click with a key held is that click's. */
const NEW_TAB_MS = 2000;
const NOTHING: Deed = { kind: 'nothing' };

const call = (name: string, what: string | number): Deed => ({ kind: 'call', name, keys: [], args: [what] });

/** The tabs that the script will have, and which it will be in, as the person moves among theirs. */
export class ScriptTabs {
  /** Undefined where a replay could be in either of two. */
  front: Tab | undefined;
  readonly #tabs: Tabs;
  /** The tabs that were open before, which are the person's own business. Undefined until the recording begins. */
  #others: Set<string> | undefined;
  readonly #met = new Set<string>();
  readonly #known: Tab[] = [];
  /** Those that were still to load their first page when we met them. */
  readonly #popups = new WeakSet<Tab>();
  #expectsUntil = 0;

  constructor(tabs: Tabs) {
    this.#tabs = tabs;
  }

  begin(first: Tab, signal: AbortSignal, onClosed: () => void): void {
    this.front = first;
    this.#known.push(first);
    this.#met.add(first.id);
    this.#others = new Set(this.#tabs.entries.flatMap(({ id }) => (id === first.id ? [] : id)));
    const poll = setInterval(() => (/closed|crashed/.test(first.state) ? onClosed() : this.#meetNew()), POLL_MS);
    signal.addEventListener('abort', () => clearInterval(poll));
  }

  watches({ id }: Tab): boolean {
    return this.#others !== undefined && !this.#others.has(id);
  }

  wasOpenedByPage(tab: Tab): boolean {
    this.#meetNew();
    return this.#popups.has(tab);
  }

  expectTab(): void {
    this.#expectsUntil = performance.now() + NEW_TAB_MS;
  }

  /** The call that takes the script to this tab. A title with a figure in it may be another the next time. */
  turnTo(tab: Tab): Deed {
    this.#meetNew();
    if (tab === this.front) return NOTHING;
    this.front = tab;
    if (!this.#known.includes(tab)) {
      this.#known.push(tab);
      return call('open_tab', tab.loading.url);
    }
    const isLasting = /^\D+$/.test(tab.title) && this.#known.every((one) => one === tab || one.title !== tab.title);
    const open = this.#known.filter(({ state }) => state !== 'closed');
    return call('switch_tab', isLasting ? tab.title : open.indexOf(tab) + 1);
  }

  /** The calls for a navigation. An address that is entered in a tab which the person has opened opens that tab. */
  move(tab: Tab, deed: Deed): [turn: Deed, move: Deed] {
    const turn = this.turnTo(tab);
    if (turn.kind !== 'call' || turn.name !== 'open_tab') return [turn, deed];
    return [NOTHING, deed.kind === 'call' && deed.name === 'navigate' ? { ...deed, name: 'open_tab' } : turn];
  }

  #meetNew(): void {
    for (const entry of this.#tabs.entries) {
      if (this.#met.has(entry.id) || this.#others?.has(entry.id)) continue;
      this.#met.add(entry.id);
      const isPopup = this.#known.some(({ id }) => id === entry.opener);
      const isExpected = performance.now() < this.#expectsUntil;
      if (entry.opener && !isPopup) this.#others?.add(entry.id);
      else this.#tabs.adopt(entry).catch(ignore);
      if (!entry.tab || !(isPopup || isExpected)) continue;
      this.#known.push(entry.tab);
      if (entry.isOurs) this.#popups.add(entry.tab);
      // A replay follows a page's pop-up by itself.
      this.front = isExpected ? undefined : entry.tab;
    }
  }
}
