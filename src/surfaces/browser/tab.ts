import { readFileSync } from 'node:fs';
import type { Protocol } from 'devtools-protocol';
import { packagePath } from '../../util/package-root.ts';
import { ignore, ProtocolError, type Session } from './cdp/connection.ts';
import type { EvidenceLog } from './evidence.ts';
import { DialogOpened, fault } from './faults.ts';
import type { Holds } from './holds.ts';
import { ADOPT, FORM_REPORT, NOTICE_REPORT } from './hooks/channel.ts';
import { Loading } from './loading.ts';
import type { NetworkRules } from './network-rules.ts';
import { PageDocument } from './page-document.ts';
import { until } from './until.ts';

export const WORLD = 'errand';
const MAX_TOASTS = 20;
const COMMAND_MS = 10_000;
const NO_BUFFERS = { maxTotalBufferSize: 0, maxResourceBufferSize: 0, maxPostDataSize: 0 };

export const readScript = (name: string): string => readFileSync(packagePath('dist', `${name}.page.js`), 'utf8');
const scripts = { hooks: readScript('browser-hooks'), driver: readScript('browser-driver') };

export interface TabOptions {
  rules: NetworkRules;
  evidence: EvidenceLog;
  /** Absent in the user's own browser, whose window keeps its size. */
  viewport: { width: number; height: number } | undefined;
  onBlocked(url: URL, isPage: boolean): void;
  /** Gets the tab's session and each of its frames', before their pages run. */
  onSession(tab: Tab, session: Session): Promise<unknown> | undefined;
}

/** Drives one tab through its own session. It sends no browser-level command, so an extension can relay it. */
export class Tab {
  readonly id: string;
  readonly session: Session;
  readonly loading: Loading;
  readonly holds: Holds;
  readonly documents = new Map<string, PageDocument>();
  readonly origins = new Map<string, string>();
  /** Resolves once the tab reports to us. */
  readonly ready: Promise<unknown>;
  title = '';
  /** The notices that have appeared since the last call ended. */
  toasts: string[] = [];
  dialog: Protocol.Page.JavascriptDialogOpeningEvent | undefined;
  fileChooser: { session: Session; backendNodeId: number | undefined; takesSeveral: boolean } | undefined;
  state: 'open' | 'frozen' | 'crashed' | 'closed' = 'open';
  #frozeAtCommit = -1;
  readonly #options: TabOptions;
  readonly #waiting = new Set<(error: unknown) => void>();

  /** `id` is the target's, which is also its main frame's. */
  constructor(id: string, session: Session, options: TabOptions) {
    this.id = id;
    this.session = session;
    this.#options = options;
    this.holds = options.rules.sends.holds;
    this.loading = new Loading(session, id);
    session.on('Page.javascriptDialogOpening', (dialog) => {
      this.dialog = dialog;
      this.interrupt(new DialogOpened());
    });
    session.on('Page.javascriptDialogClosed', ({ result }) => {
      if (this.dialog?.type === 'beforeunload' && !result) this.loading.stopExpecting();
      this.dialog = undefined;
    });
    session.on('Inspector.targetCrashed', () => {
      this.state = 'crashed';
      this.interrupt(fault('crashed'));
    });
    const { viewport } = options;
    this.ready = Promise.all([
      viewport &&
        session.send('Emulation.setDeviceMetricsOverride', { ...viewport, deviceScaleFactor: 1, mobile: false }),
      // A tab that is not in front would stop drawing frames, and its fields would lose the focus.
      session.send('Emulation.setFocusEmulationEnabled', { enabled: true }),
      this.#prepare(session),
    ]).catch(ignore);
  }

  /** Whether commands to the page can be answered now. */
  get isLive(): boolean {
    return this.state === 'open' && !this.dialog;
  }

  /** Catches up with a page that had loaded before we came. */
  async adopt(): Promise<void> {
    await this.answer(this.ready);
    const { frame } = (await this.answer(this.session.send('Page.getFrameTree'))).frameTree;
    // A tab that still waits for its first page has no address.
    if (URL.canParse(frame.url)) this.loading.url = frame.url + (frame.urlFragment ?? '');
    this.loading.mimeType = frame.mimeType;
    const expression = `dispatchEvent(new CustomEvent('${ADOPT}', { detail: getEventListeners }))`;
    await this.answer(this.session.send('Runtime.evaluate', { expression, includeCommandLineAPI: true }));
  }

  async main(): Promise<PageDocument> {
    await until(() => this.documents.has(this.id) || !this.isLive, 2000);
    if (this.dialog) throw new DialogOpened();
    if (this.state === 'crashed') throw fault('crashed');
    const document = this.documents.get(this.id);
    if (!document) throw new ProtocolError('The tab has no document.');
    return document;
  }

  /** The reply to a command, unless a dialog, a crash or the deadline comes first. */
  answer<T>(reply: Promise<T>, ms = COMMAND_MS, session = this.session): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const cancel = this.holds.deadline(ms, () => fail(this.#giveUp(session)));
      const release = (): void => {
        cancel();
        this.#waiting.delete(fail);
      };
      const fail = (error: unknown): void => {
        release();
        reject(error);
      };
      this.#waiting.add(fail);
      reply.then(resolve, reject).finally(release);
      if (this.dialog) fail(new DialogOpened());
      else if (this.state === 'crashed') fail(fault('crashed'));
    });
  }

  /** Fails every command that waits for its reply. */
  interrupt(error: unknown): void {
    for (const fail of this.#waiting) fail(error);
  }

  /** Shows an empty page under any address, without asking its server. */
  async showBlank(url: string): Promise<void> {
    const { rules } = this.#options;
    const { commits } = this.loading;
    rules.answersBlank = true;
    try {
      await this.answer(this.session.send('Page.navigate', { url }));
      await until(() => this.loading.commits > commits, COMMAND_MS);
    } finally {
      rules.answersBlank = false;
    }
  }

  /** Abandons a navigation that gets no answer. */
  stopLoading(): void {
    this.loading.stopExpecting();
    this.session.send('Page.stopLoading').catch(ignore);
  }

  /** A page that has frozen once may answer now, and freeze again the next moment. */
  get isBroken(): boolean {
    return this.state !== 'open' || this.#frozeAtCommit === this.loading.commits;
  }

  #giveUp(session: Session): Error {
    // The browser holds commands back while it waits for the next page.
    if (this.loading.isNavigating) return new ProtocolError('The tab is between two pages.');
    if (session === this.session) {
      this.state = 'frozen';
      this.#frozeAtCommit = this.loading.commits;
    }
    session.send('Runtime.terminateExecution').catch(ignore);
    session.send('Runtime.evaluate', { expression: '0' }).then(() => {
      if (this.state === 'frozen') this.state = 'open';
    }, ignore);
    return fault('frozen');
  }

  /** Sets up the tab's session, or that of a frame in another process, and lets it run. */
  #prepare(session: Session): Promise<unknown> {
    const { rules, evidence, onBlocked } = this.#options;
    this.#trackDocuments(session);
    this.loading.watchParts(session, this.id);
    evidence.watch(session);
    rules.enforce(session, this.id, onBlocked);
    session.on('Runtime.bindingCalled', ({ name, payload }) => {
      if (name === NOTICE_REPORT) this.toasts = [...this.toasts.slice(1 - MAX_TOASTS), payload];
    });
    session.on('Page.fileChooserOpened', ({ backendNodeId, mode }) => {
      this.fileChooser = { session, backendNodeId, takesSeveral: mode === 'selectMultiple' };
    });
    session.on('Target.attachedToTarget', ({ sessionId, targetInfo }) => {
      const child = session.child(sessionId);
      if (targetInfo.type === 'iframe') this.#prepare(child).catch(ignore);
      else {
        if (targetInfo.type === 'worker') {
          rules.sends.watch(child);
          child.send('Network.enable', NO_BUFFERS).catch(ignore);
        }
        child.send('Runtime.runIfWaitingForDebugger').catch(ignore);
      }
      const stop = session.on('Target.detachedFromTarget', (event) => {
        if (event.sessionId !== sessionId) return;
        this.#forget((document) => document.session === child);
        stop();
      });
    });
    return Promise.all([
      session.send('Page.enable'),
      session.send('Runtime.enable'),
      session.send('Network.enable', NO_BUFFERS),
      session.send('Runtime.addBinding', { name: FORM_REPORT, executionContextName: WORLD }),
      session.send('Runtime.addBinding', { name: NOTICE_REPORT, executionContextName: WORLD }),
      rules.enable(session),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: scripts.hooks, runImmediately: true }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: scripts.driver,
        worldName: WORLD,
        runImmediately: true,
      }),
      session.send('Page.setInterceptFileChooserDialog', { enabled: true }),
      this.#options.onSession(this, session),
      session.send('Target.setAutoAttach', { autoAttach: true, waitForDebuggerOnStart: true, flatten: true }),
      session.send('Runtime.runIfWaitingForDebugger'),
    ]);
  }

  #trackDocuments(session: Session): void {
    session.on('Runtime.executionContextCreated', ({ context: { id, name, origin, auxData } }) => {
      if (name === WORLD) this.documents.set(auxData.frameId, new PageDocument(this, auxData.frameId, session, id));
      else if (auxData?.isDefault) this.origins.set(auxData.frameId, origin === '://' ? 'null' : origin);
    });
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) =>
      this.#forget((document) => document.session === session && document.contextId === executionContextId),
    );
    session.on('Runtime.executionContextsCleared', () => this.#forget((document) => document.session === session));
  }

  #forget(isGone: (document: PageDocument) => boolean): void {
    for (const [frameId, document] of this.documents) if (isGone(document)) this.documents.delete(frameId);
  }
}
