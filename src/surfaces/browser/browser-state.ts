import { join, resolve } from 'node:path';
import { ActionError } from '../../core/errors.ts';
import type { Message } from '../../core/message.ts';
import { IdCounter } from '../../core/surface.ts';
import { type Browser, ignore } from './cdp/connection.ts';
import { Clipboard } from './clipboard.ts';
import { Downloads } from './downloads.ts';
import { EvidenceLog } from './evidence.ts';
import { effect, fault } from './faults.ts';
import { NetworkRules } from './network-rules.ts';
import type { PageDocument } from './page-document.ts';
import type { PageLog } from './page-log.ts';
import { setRegion } from './region.ts';
import type { BrowserSettings } from './settings.ts';
import type { Tab, TabOptions } from './tab.ts';
import { Tabs } from './tabs.ts';

/** A control, as the page knows it. */
export interface PageControl {
  id: number;
  tab: Tab;
  document: PageDocument;
  key: number;
}

const MAX_NOTICES = 5;

/** All that one run has in the browser. */
export class BrowserState {
  readonly settings: BrowserSettings;
  readonly rules: NetworkRules;
  readonly tabs: Tabs;
  readonly downloads: Downloads;
  readonly clipboard: Clipboard;
  readonly evidence = new EvidenceLog();
  /** What has happened behind the screen and has not been told yet. */
  readonly notices: (Message | ActionError)[] = [];
  /** The documents of the latest screen. */
  inView: PageDocument[] = [];
  scrollsSideways = false;
  /** The latest `find`, and the number of the match that it went to. */
  lastFind = { search: '', number: 0 };
  /** Set while a person is being recorded. */
  onSession: TabOptions['onSession'] | undefined;
  /** Set once a client may ask for the console and the requests. */
  log: PageLog | undefined;
  /** Absent in the user's own browser, whose window keeps its size. */
  readonly viewport: TabOptions['viewport'];
  readonly #targets = new Map<number, PageControl>();
  /** It works through the extension, where a person watches, or through Playwright. */
  readonly isRelayed: boolean;
  readonly isPlaywright: boolean;
  readonly #ids: IdCounter;

  constructor(
    browser: Browser,
    contextId: string | undefined,
    settings: BrowserSettings,
    home: string,
    ids = new IdCounter(),
  ) {
    const [width = 0, height = 0] = settings.viewport.split('x').map(Number);
    this.#ids = ids;
    this.settings = settings;
    this.viewport = browser.isAttached ? undefined : { width, height };
    this.clipboard = new Clipboard(browser);
    this.isRelayed = browser.relay !== undefined;
    this.isPlaywright = browser.relay?.isPlaywright ?? false;
    this.rules = new NetworkRules(settings, (reason) => {
      if (this.notices.length < MAX_NOTICES) this.notices.push(new ActionError(reason));
    });
    this.tabs = new Tabs(browser, contextId, {
      rules: this.rules,
      evidence: this.evidence,
      viewport: this.viewport,
      onSession: (tab, session) =>
        Promise.all([setRegion(session, settings), this.log?.watch(session), this.onSession?.(tab, session)]),
      onBlocked: (url, isPage) => {
        this.evidence.failedRequest(url.href, 'not an allowed address');
        if (isPage) this.notices.push(this.refusal(url));
        else if (this.notices.length < MAX_NOTICES)
          this.notices.push(effect('frame-blocked', { host: url.host || url.protocol }));
      },
    });
    this.downloads = new Downloads(browser, {
      folder: resolve(settings.downloadDir ?? join(home, 'downloads')),
      contextId,
      owns: (frameId) => this.tabs.entries.some(({ id, tab }) => tab && (id === frameId || tab.origins.has(frameId))),
      report: (outcome) => this.notices.push(outcome),
    });
  }

  refusal(url: URL): ActionError {
    return url.protocol.startsWith('http')
      ? fault('host-blocked', { host: url.host, allowed: this.rules.policy.hosts })
      : fault('scheme-blocked', { scheme: url.protocol });
  }

  idOf(tab: Tab, document: PageDocument, key: number): number {
    const known = document.ids.get(key);
    if (known) return known;
    const id = this.#ids.next();
    document.ids.set(key, id);
    this.#targets.set(id, { id, tab, document, key });
    return id;
  }

  nextId(): number {
    return this.#ids.next();
  }

  skipIds(last: number): void {
    this.#ids.skip(last);
  }

  target(id: number): PageControl {
    const target = this.#targets.get(id);
    if (id > this.#ids.last) throw fault('unknown-id', { id });
    if (!target?.document.isCurrent || target.tab.state === 'closed') throw fault('stale', { id });
    if (target.tab !== this.tabs.current) throw fault('other-tab', { id });
    if (this.isRelayed && !this.isPlaywright) target.document.call('mark', target.key).catch(ignore);
    return target;
  }

  forgetGoneDocuments(): void {
    for (const [id, { document }] of this.#targets) if (!document.isCurrent) this.#targets.delete(id);
  }
}
