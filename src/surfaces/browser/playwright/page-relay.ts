import type { EventEmitter } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import type { PlaywrightPage } from '../../../core/playwright-page.ts';
import { Connection, ignore, type Session } from '../cdp/connection.ts';

type Page = PlaywrightPage & EventEmitter;

interface CdpSession extends Pick<Session, 'send'>, Pick<EventEmitter, 'on'> {
  detach(): Promise<void>;
}

interface Dialog {
  type(): string;
  accept(): Promise<void>;
  dismiss(): Promise<void>;
}

interface Attached {
  page: Page;
  cdp: CdpSession;
  info: Protocol.Target.TargetInfo;
  /** The session whose messages pass through `cdp` as they are. */
  tunnel: string;
  release(): void;
}

interface Message {
  id?: number;
  sessionId?: string | undefined;
  method?: string;
  params?: { sessionId?: string; targetId?: string; requestId?: string; request?: { url: string } };
}

/**
 * Makes a Playwright page, and the tabs that it opens, look like a browser's DevTools socket. Playwright's own session
 * cannot reach frames in other processes, so it only carries a second session, which can. A tab's session has its
 * target's id.
 */
export class PageRelay {
  readonly connection = new Connection((text) => this.#receive(JSON.parse(text)));
  /** While this is set, a dialog is left open for a later call to answer. */
  isActing = false;
  readonly #first: Page;
  /** By the id of each tab's session, and of each of its frames' and workers'. */
  readonly #sessions = new Map<string, Attached>();
  #announces = false;

  constructor(page: PlaywrightPage) {
    this.#first = page as Page;
  }

  /** Gives the id of the page's tab. */
  async start(): Promise<string> {
    this.#first.once('close', this.#end);
    return (await this.#attach(this.#first)).info.targetId;
  }

  async close(): Promise<void> {
    this.#first.off('close', this.#end);
    this.#end();
    const tabs = this.#tabs;
    for (const tab of tabs) tab.release();
    await Promise.all(
      tabs.map(({ cdp, tunnel }) =>
        cdp
          .send('Target.detachFromTarget', { sessionId: tunnel })
          .then(() => cdp.detach())
          .catch(ignore),
      ),
    );
  }

  get #tabs(): Attached[] {
    return [...new Set(this.#sessions.values())];
  }

  readonly #end = (): void => this.connection.end();

  #emit(message: object): void {
    this.connection.receive(JSON.stringify(message));
  }

  #announce({ info }: Attached): void {
    if (this.#announces)
      this.#emit({ method: 'Target.attachedToTarget', params: { sessionId: info.targetId, targetInfo: info } });
  }

  async #attach(page: Page): Promise<Attached> {
    const cdp = (await page.context().newCDPSession(page as never)) as CdpSession;
    const { targetInfo: info } = await cdp.send('Target.getTargetInfo');
    const { sessionId: tunnel } = await cdp.send('Target.attachToTarget', { targetId: info.targetId, flatten: false });
    const listeners = {
      popup: (popup: Page) => void this.#attach(popup).catch(ignore),
      close: () => {
        for (const [id, one] of this.#sessions) if (one === tab) this.#sessions.delete(id);
        this.#emit({ method: 'Target.detachedFromTarget', params: { sessionId: info.targetId } });
      },
      // Playwright answers a dialog itself only if nobody listens, and the user's own code must not notice us.
      dialog: (dialog: Dialog) => {
        if (this.isActing || page.listenerCount('dialog') > 1) return;
        (dialog.type() === 'beforeunload' ? dialog.accept() : dialog.dismiss()).catch(ignore);
      },
    };
    const each = (verb: 'on' | 'off') => {
      for (const [event, listener] of Object.entries(listeners)) page[verb](event, listener);
    };
    const tab: Attached = { page, cdp, info, tunnel, release: () => each('off') };
    each('on');
    cdp.on('Target.receivedMessageFromTarget', ({ message }) => this.#fromTab(tab, JSON.parse(message)));
    this.#sessions.set(info.targetId, tab);
    this.#announce(tab);
    return tab;
  }

  #fromTab(tab: Attached, message: Message): void {
    const { method, params, sessionId = tab.info.targetId } = message;
    // The caller's own code may open a file, which a call may not. No web page can.
    if (method === 'Fetch.requestPaused' && !this.isActing && params?.request?.url.startsWith('file:'))
      return void this.#toTab(sessionId, {
        id: 0,
        method: 'Fetch.continueRequest',
        params: { requestId: params.requestId },
      }).catch(ignore);
    if (method === 'Target.attachedToTarget') this.#sessions.set(params?.sessionId ?? '', tab);
    if (method === 'Target.detachedFromTarget') this.#sessions.delete(params?.sessionId ?? '');
    this.#emit({ ...message, sessionId });
    if (method === 'Page.downloadWillBegin') this.#emit({ method: 'Browser.downloadWillBegin', params });
  }

  #receive(command: Message): void {
    const { id, sessionId } = command;
    const answer = sessionId
      ? this.#toTab(sessionId, command)
      : this.#toBrowser(command).then((result = {}) => this.#emit({ id, result }));
    answer.catch((error: Error) => this.#emit({ id, error: { message: error.message } }));
  }

  #tabOf(id = ''): Attached {
    const tab = this.#sessions.get(id);
    if (!tab) throw new Error('The target has closed.');
    return tab;
  }

  async #toTab(sessionId: string, command: Message): Promise<void> {
    const { cdp, info, tunnel } = this.#tabOf(sessionId);
    const message = JSON.stringify({ ...command, sessionId: sessionId === info.targetId ? undefined : sessionId });
    await cdp.send('Target.sendMessageToTarget', { sessionId: tunnel, message });
  }

  async #toBrowser({ method, params }: Message): Promise<object | undefined> {
    switch (method) {
      case 'Target.setAutoAttach':
        this.#announces = true;
        for (const tab of this.#tabs) this.#announce(tab);
        return undefined;
      case 'Target.getTargets': {
        const asked = this.#tabs.map(async ({ cdp }) => (await cdp.send('Target.getTargetInfo')).targetInfo);
        return { targetInfos: await Promise.all(asked) };
      }
      case 'Target.createTarget':
        return { targetId: (await this.#attach((await this.#first.context().newPage()) as Page)).info.targetId };
      case 'Target.closeTarget':
        await this.#tabOf(params?.targetId).page.close();
        return undefined;
      // Every tab is let go at the end, and Playwright keeps charge of downloads.
      case 'Target.detachFromTarget':
      case 'Browser.setDownloadBehavior':
        return undefined;
      default:
        throw new Error(`${method} cannot be sent through a Playwright page.`);
    }
  }
}
