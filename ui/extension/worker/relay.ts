import type { AttachedTab } from './attached-tab.ts';
import { AttachedTabs, type Loss } from './attached-tabs.ts';

type Params = Record<string, unknown>;

interface Command {
  id: number;
  method: string;
  params?: Params;
  sessionId?: string;
}

interface RelayOptions {
  serverPort: number;
  /** Where new tabs open. */
  windowId: number;
  send(text: string): void;
  lost(why: Loss): void;
}

const infoOf = ({ targetId, title, url, openerId }: AttachedTab) => ({ type: 'page', targetId, title, url, openerId });

/** Chrome wraps the protocol's own error in JSON. */
function reasonOf(error: unknown): string {
  const { message } = error as Error;
  return message.startsWith('{') ? JSON.parse(message).message : message;
}

/**
 * Makes `chrome.debugger` look like a browser's own DevTools socket. Commands to a tab or a frame pass through.
 * Browser-level ones, which Chrome refuses to extensions, are answered here. A tab's session has its target's id.
 */
export class Relay {
  readonly tabs: AttachedTabs;
  readonly #options: RelayOptions;
  /** The tab of each frame or worker that has a session of its own. */
  readonly #children = new Map<string, AttachedTab>();
  #announces = false;

  constructor(options: RelayOptions) {
    this.#options = options;
    this.tabs = new AttachedTabs(options.serverPort, {
      added: (tab) => this.#announce(tab),
      dropped: ({ targetId }) => this.#emit('Target.detachedFromTarget', { sessionId: targetId }),
      interrupted: (tab) => this.#forgetDocuments(tab),
      lost: options.lost,
    });
    chrome.debugger.onEvent.addListener(this.#onEvent);
  }

  receive(text: string): void {
    const { id, method, params = {}, sessionId }: Command = JSON.parse(text);
    (sessionId ? this.#toSession(sessionId, method, params) : this.#toBrowser(method, params)).then(
      (result = {}) => this.#options.send(JSON.stringify({ id, result })),
      (error) => this.#options.send(JSON.stringify({ id, error: { message: reasonOf(error) } })),
    );
  }

  close(): Promise<void> {
    chrome.debugger.onEvent.removeListener(this.#onEvent);
    return this.tabs.release();
  }

  #emit(method: string, params: unknown, sessionId?: string): void {
    this.#options.send(JSON.stringify({ method, params, sessionId }));
  }

  #announce(tab: AttachedTab): void {
    if (this.#announces) this.#emit('Target.attachedToTarget', { sessionId: tab.targetId, targetInfo: infoOf(tab) });
  }

  #forgetDocuments(tab: AttachedTab): void {
    this.#emit('Runtime.executionContextsCleared', {}, tab.targetId);
    for (const [sessionId, parent] of this.#children) {
      if (parent === tab) this.#onEvent({ tabId: tab.tabId }, 'Target.detachedFromTarget', { sessionId });
    }
  }

  #tabOf(targetId: unknown): AttachedTab {
    const tab = [...this.tabs.all.values()].find((one) => one.targetId === targetId);
    if (!tab) throw new Error('The target has closed.');
    return tab;
  }

  async #toSession(sessionId: string, method: string, params: Params): Promise<unknown> {
    const parent = this.#children.get(sessionId);
    const tab = parent ?? this.#tabOf(sessionId);
    if (method === 'Page.bringToFront' || !this.tabs.current) this.tabs.visit(tab);
    return tab.send(method, params, parent && sessionId);
  }

  async #toBrowser(method: string, params: Params): Promise<unknown> {
    switch (method) {
      case 'Target.setAutoAttach':
        this.#announces = true;
        for (const tab of this.tabs.all.values()) this.#announce(tab);
        return undefined;
      case 'Target.getTargets':
        await this.tabs.refresh();
        return { targetInfos: [...this.tabs.all.values()].map(infoOf) };
      case 'Target.createTarget': {
        const { id = -1 } = await chrome.tabs.create({ url: 'about:blank', windowId: this.#options.windowId });
        await this.tabs.refresh();
        return { targetId: this.tabs.all.get(id)?.targetId };
      }
      case 'Target.closeTarget':
        return this.tabs.close(this.#tabOf(params.targetId));
      // Every tab is let go when the task ends, and Chrome keeps charge of downloads.
      case 'Target.detachFromTarget':
      case 'Browser.setDownloadBehavior':
        return undefined;
      default:
        throw new Error(`An extension cannot send ${method}.`);
    }
  }

  readonly #onEvent = ({ tabId = -1, sessionId }: chrome.debugger.DebuggerSession, method: string, params?: object) => {
    const tab = this.tabs.all.get(tabId);
    if (!tab) return;
    const child = String((params as Params | undefined)?.sessionId);
    if (method === 'Target.attachedToTarget') this.#children.set(child, tab);
    if (method === 'Target.detachedFromTarget') this.#children.delete(child);
    if (method === 'Page.windowOpen') this.tabs.expectPopup(tabId);
    this.#emit(method, params, sessionId ?? tab.targetId);
    if (method === 'Page.downloadWillBegin') this.#emit('Browser.downloadWillBegin', params);
  };
}
