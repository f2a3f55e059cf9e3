import pRetry from 'p-retry';
import { listPages, type Page } from '../pages.ts';

type Params = Record<string, unknown>;

const REATTACH_TRIES = 10;
const REATTACH_MS = 200;
/** The commands whose effect ends when the debugger detaches. */
const SET_UP =
  /\.(enable|addBinding|addScriptToEvaluateOnNewDocument|set(AutoAttach|Intercept|FocusEmulation|Bypass)\w*)$/;

const ignore = (): undefined => undefined;

/** One of the user's tabs. The debugger attaches at the first command, so a tab that is only listed is left alone. */
export class AttachedTab implements Page {
  readonly tabId: number;
  readonly targetId: string;
  /** The target whose page opened it. */
  readonly openerId: string | undefined;
  title: string;
  url: string;
  readonly #setUp: [string, Params][] = [];
  #attached: Promise<void> | undefined;
  #isReleased = false;

  constructor({ tabId, targetId, title, url }: Page, openerId: string | undefined) {
    this.tabId = tabId;
    this.targetId = targetId;
    this.openerId = openerId;
    this.title = title;
    this.url = url;
  }

  attach(): Promise<void> {
    this.#attached ??= this.#connect();
    return this.#attached;
  }

  /** `sessionId` names one of its frames or workers. */
  async send(method: string, params: Params, sessionId?: string): Promise<unknown> {
    await this.attach();
    this.#checkAttached();
    if (!sessionId && SET_UP.test(method)) this.#setUp.push([method, params]);
    return chrome.debugger.sendCommand({ tabId: this.tabId, sessionId }, method, params);
  }

  /** Chrome detaches while it puts a PDF viewer or another extension's frame in the page. Commands wait meanwhile. */
  reattach(): Promise<boolean> {
    this.#attached = this.#reconnect();
    return this.#attached.then(
      () => true,
      () => false,
    );
  }

  async release(): Promise<void> {
    this.#isReleased = true;
    await this.#attached?.then(() => chrome.debugger.detach({ tabId: this.tabId })).catch(ignore);
  }

  #checkAttached(): void {
    if (this.#isReleased) throw new Error('The target has closed.');
  }

  async #connect(): Promise<void> {
    this.#checkAttached();
    const debuggee = { tabId: this.tabId };
    await chrome.debugger.attach(debuggee, '1.3');
    for (const [method, params] of this.#setUp) chrome.debugger.sendCommand(debuggee, method, params).catch(ignore);
  }

  async #reconnect(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve, REATTACH_MS));
    const shouldRetry = () => !this.#isReleased;
    await pRetry(() => this.#connect(), {
      retries: REATTACH_TRIES - 1,
      minTimeout: REATTACH_MS,
      factor: 1,
      shouldRetry,
    });
  }
}

/** Lets go of what a worker that Chrome ended had left attached. */
export async function detachAll(): Promise<void> {
  const pages = await listPages();
  await Promise.all(pages.map(({ tabId }) => chrome.debugger.detach({ tabId }).catch(ignore)));
}
