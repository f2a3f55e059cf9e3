import { setTimeout as sleep } from 'node:timers/promises';
import type { Protocol } from 'devtools-protocol';
import pTimeout from 'p-timeout';
import type { Demonstration, ShownStep } from '../../../core/demonstration.ts';
import { controlById } from '../../../core/find-control.ts';
import type { BrowserState } from '../browser-state.ts';
import { ignore, type Session } from '../cdp/connection.ts';
import type { Seen } from '../page/look.ts';
import type { PageDocument } from '../page-document.ts';
import { readScript, type Tab, WORLD } from '../tab.ts';
import { until } from '../until.ts';
import { foldSteps, type RawStep } from './fold-steps.ts';
import { Moves } from './follow-moves.ts';
import { type Deed, type Report, STEP_REPORT, type StepReport } from './report.ts';
import { Scenes } from './scenes.ts';
import { ScriptTabs } from './script-tabs.ts';
import { isFromOutside } from './scripted-change.ts';

/** Long enough for the button of a click to come up again. */
const PAUSE_MS = 300;
const ANSWER_MS = 10_000;
const SETTLE_MS = 2000;
const END_MS = 4000;
const BEAT_MS = 1000;
const MIN_SIDE = 100;
const NOTHING: Deed = { kind: 'nothing' };

const scripts = { recorder: readScript('browser-recorder'), history: readScript('browser-history') };

/** Watches what a person does in the tab that it begins in, and in those that are opened from then on. */
export class Recorder implements Demonstration {
  viewport: string | undefined;
  readonly left: Promise<void>;
  readonly #state: BrowserState;
  readonly #onChange: () => void;
  readonly #scenes: Scenes;
  readonly #tabs: ScriptTabs;
  readonly #steps: RawStep[] = [];
  readonly #reported = new WeakMap<PageDocument, Map<number, RawStep>>();
  readonly #moves = new WeakMap<Tab, Moves>();
  readonly #work = new Set<Promise<unknown>>();
  readonly #ended = new AbortController();
  #leave = (): void => {};
  #lastEvent = 0;

  constructor(state: BrowserState, onChange: () => void) {
    this.#state = state;
    this.#onChange = onChange;
    this.#scenes = new Scenes(state);
    this.#tabs = new ScriptTabs(state.tabs);
    this.left = new Promise((resolve) => {
      this.#leave = resolve;
    });
    state.onSession = (tab, session) => this.#watch(tab, session);
  }

  /** Gets into the tabs that are there already. Those that come later are got into before their pages run. */
  async install(): Promise<void> {
    const tab = await this.#state.tabs.ensure();
    const sessions = new Set([tab.session, ...[...tab.documents.values()].map(({ session }) => session)]);
    await tab.answer(Promise.all([...sessions].map((session) => this.#watch(tab, session))));
  }

  async begin(): Promise<void> {
    const { rules, tabs } = this.#state;
    const tab = await tabs.ensure();
    const { cssLayoutViewport: size } = await tab.answer(tab.session.send('Page.getLayoutMetrics'));
    // The person's own window decides how the site is laid out, and so which controls it has.
    const isOwn = this.#state.settings.cdp || this.#state.isRelayed;
    if (isOwn && Math.min(size.clientWidth, size.clientHeight) >= MIN_SIDE)
      this.viewport = `${size.clientWidth}x${size.clientHeight}`;
    await this.#scenes.look(tab).catch(ignore);
    await rules.watchSends({ left: (sent) => this.#steps.at(-1)?.sent.push(sent), talked: ignore });
    // The whole recording is one call to those who tell a call's requests from the page's own.
    const { signal } = this.#ended;
    void rules.sends.during(undefined, signal, () => new Promise((end) => signal.addEventListener('abort', end)));
    this.#tabs.begin(tab, signal, () => this.#leave());
    const beat = setInterval(() => this.tell(''), BEAT_MS);
    signal.addEventListener('abort', () => clearInterval(beat));
    await this.#askAll('tell("")');
  }

  steps(): ShownStep[] {
    return foldSteps(this.#steps);
  }

  tell(text: string): void {
    void this.#askAll(`tell(${JSON.stringify(text)})`);
  }

  async end(): Promise<void> {
    const finish = async () => {
      await this.#askAll('flush()');
      while (this.#work.size > 0) await Promise.all(this.#work);
      // What the last step led to may have come after our look at it.
      const last = this.#steps.at(-1);
      if (last && !last.after && this.#tabs.front?.isLive) last.after = await this.#scenes.look(this.#tabs.front);
    };
    await pTimeout(finish(), { milliseconds: END_MS }).catch(ignore);
    const stopping = this.#askAll('stop()', true);
    this.#ended.abort();
    this.#state.onSession = undefined;
    await stopping;
  }

  async #askAll(call: string, evenUnwatched = false): Promise<void> {
    const documents = this.#state.tabs.entries.flatMap(({ tab }) =>
      tab?.isLive && (evenUnwatched || this.#tabs.watches(tab)) ? [...tab.documents.values()] : [],
    );
    const asked = documents.map((document) => this.#ask(document, call));
    await pTimeout(Promise.all(asked), { milliseconds: BEAT_MS }).catch(ignore);
  }

  #ask({ session, contextId }: PageDocument, call: string) {
    return session.send('Runtime.evaluate', { expression: `errandRecorder.${call}`, contextId }).catch(ignore);
  }

  #track(work: Promise<unknown>): void {
    const done: Promise<unknown> = work.catch(ignore).then(() => {
      this.#work.delete(done);
      if (!this.#ended.signal.aborted) this.#onChange();
    });
    this.#work.add(done);
  }

  #watch(tab: Tab, session: Session): Promise<unknown> {
    const isOn = () => !this.#ended.signal.aborted && this.#tabs.watches(tab);
    const documentOf = (contextId: number) =>
      [...tab.documents.values()].find((one) => one.session === session && one.contextId === contextId);
    let stack: Protocol.Runtime.StackTrace | undefined;
    session.on('Runtime.consoleAPICalled', ({ executionContextId, stackTrace }) => {
      if (documentOf(executionContextId)) stack = stackTrace;
    });
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      const document = name === STEP_REPORT && isOn() ? documentOf(executionContextId) : undefined;
      if (!document) return;
      const report: Report = JSON.parse(payload);
      const moves = this.#moves.get(tab);
      if (report !== 'traversed') this.#hear(tab, document, report, stack);
      else if (moves) moves.asked = 'history';
    });
    session.on('Page.fileChooserOpened', (event) => isOn() && this.#track(this.#watchChooser(tab, event)));
    if (session === tab.session) this.#watchTab(tab, isOn);
    return Promise.all([
      session.send('Runtime.addBinding', { name: STEP_REPORT, executionContextName: WORLD }),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: scripts.recorder,
        worldName: WORLD,
        runImmediately: true,
      }),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source: scripts.history, runImmediately: true }),
      // A page of a fixed size would reach past the edge of its window.
      session === tab.session && session.send('Emulation.clearDeviceMetricsOverride').catch(ignore),
      // A person needs the dialog that is kept from an agent.
      session.send('Page.setInterceptFileChooserDialog', { enabled: false }),
      session.send('Page.enable', { enableFileChooserOpenedEvent: true }),
    ]);
  }

  #watchTab(tab: Tab, isOn: () => boolean): void {
    let asksToLeave = false;
    tab.session.on('Page.javascriptDialogOpening', ({ type }) => {
      asksToLeave = type === 'beforeunload';
    });
    tab.session.on('Page.javascriptDialogClosed', ({ result, userInput }) => {
      const args = result && userInput ? [true, userInput] : [result];
      if (!isOn()) return;
      this.#append(this.#tabs.turnTo(tab));
      const step = this.#append({ kind: 'call', name: 'dialog', keys: [], args });
      // The browser's own buttons are heard of only once their page has come, which is after this question.
      step.isEarly = asksToLeave && !this.#moves.get(tab)?.asked;
      this.#track(this.#lookAfter(tab));
    });
    const onMove = (move: Promise<Deed | undefined>): void => {
      if (!isOn()) return;
      const [turn, step] = [this.#append(NOTHING), this.#append(NOTHING)];
      const isBirth = tab.loading.commits === 1 && this.#tabs.wasOpenedByPage(tab);
      const placed = move.then((deed) => {
        if (deed && !isBirth) [turn.deed, step.deed] = this.#tabs.move(tab, deed);
      });
      this.#track(placed.then(() => this.#lookAfter(tab)));
    };
    this.#moves.set(tab, new Moves(tab, onMove));
  }

  #append(deed: Deed, before = this.#scenes.latest): RawStep {
    const step = { deed, before, targets: [], sent: [] };
    this.#steps.push(step);
    return step;
  }

  #hear(tab: Tab, document: PageDocument, report: StepReport, stack?: Protocol.Runtime.StackTrace): void {
    const { id, deed, seen, isScripted } = report;
    const known = this.#reported.get(document) ?? new Map<number, RawStep>();
    this.#reported.set(document, known);
    const step = known.get(id) ?? (seen && this.#open(tab, document, seen, !isScripted));
    if (!step) return;
    if (known.has(id) && tab !== this.#tabs.front && deed.kind === 'call' && deed.name === 'type') {
      // The person has been to another tab, and goes on typing where they were.
      this.#steps.splice(this.#steps.indexOf(step), 1);
      this.#append(this.#tabs.turnTo(tab));
      this.#steps.push(step);
    }
    known.set(id, step);
    const take = (): void => {
      step.deed = deed;
      const ids = deed.kind === 'call' ? deed.keys.map((key) => document.ids.get(key)) : [];
      step.targets = ids.flatMap((one) => controlById(step.before, one) ?? []);
      if (deed.kind === 'call' && deed.keywords?.keys) this.#tabs.expectTab();
      if (deed.kind === 'call' && deed.name === 'upload') this.#track(this.#findFiles(document, id, deed.args?.[0]));
      this.#track(this.#lookAfter(tab));
    };
    if (!isScripted) {
      take();
      return;
    }
    const turn = this.#steps.at(-2);
    const verify = async () => {
      if (!(await isFromOutside(document.session, stack))) return;
      if (turn) turn.deed = this.#tabs.turnTo(tab);
      take();
    };
    this.#track(verify());
  }

  /** A new step, and before it the change of tab that it may need. */
  #open(tab: Tab, document: PageDocument, seen: Seen, isSure: boolean): RawStep {
    const turn = this.#append(NOTHING);
    const step = this.#append(NOTHING, this.#scenes.around(tab, document, seen));
    if (isSure) turn.deed = this.#tabs.turnTo(tab);
    // A click that the page did not follow up is no excuse for the next navigation.
    const moves = this.#moves.get(tab);
    if (moves && !tab.loading.isNavigating) moves.asked = undefined;
    if (tab.documents.size === 1 || this.#scenes.has(tab, document)) return step;
    // A control's name must tell it from those of every frame, which a quick person has given us no time to see.
    const complete = async () => {
      await this.#scenes.look(tab);
      if (!this.#scenes.has(tab, document)) return;
      const { location, title } = step.before;
      step.before = { ...this.#scenes.around(tab, document, seen), location, title };
      step.targets = step.targets.flatMap(({ id }) => controlById(step.before, id) ?? []);
    };
    this.#track(complete());
    return step;
  }

  /** Looks at what the latest step has led to, unless the person goes on first. */
  async #lookAfter(from: Tab): Promise<void> {
    const event = ++this.#lastEvent;
    const isLate = () => event !== this.#lastEvent || this.#ended.signal.aborted;
    await sleep(PAUSE_MS);
    const at = this.#steps.findLastIndex(({ deed }) => deed.kind !== 'nothing');
    const steps = this.#steps.slice(Math.max(0, at));
    const tab = () => (this.#tabs.front?.state === 'open' ? this.#tabs.front : from);
    const isAnswered = () => steps.every(({ sent }) => sent.every(({ status, isBeacon }) => status || isBeacon));
    await until(() => isLate() || !tab().isLive || (isAnswered() && !tab().loading.isNavigating), ANSWER_MS);
    if (isLate() || !tab().isLive) return;
    await (await tab().main()).callWithin(SETTLE_MS, 'settle', SETTLE_MS);
    const after = isLate() ? undefined : await this.#scenes.look(tab());
    if (!isLate()) for (const step of steps) step.after = after;
  }

  async #watchChooser(tab: Tab, { frameId, backendNodeId }: Protocol.Page.FileChooserOpenedEvent): Promise<void> {
    const opener = this.#steps.findLast(({ deed }) => deed.kind !== 'nothing');
    const { deed } = opener ?? {};
    if (opener && deed?.kind === 'call' && deed.name === 'click') opener.opensChooser = true;
    const document = tab.documents.get(frameId);
    if (!backendNodeId) this.#append({ kind: 'gap', text: 'A file was asked for with no file input.', matters: true });
    if (!document || !backendNodeId) return;
    const { session, contextId: executionContextId } = document;
    const { object } = await session.send('DOM.resolveNode', { backendNodeId, executionContextId });
    const functionDeclaration = 'function(){errandRecorder.watchInput(this)}';
    await session.send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration });
  }

  /** A page learns only a file's name. The browser tells us its path, except through an extension. */
  async #findFiles(document: PageDocument, step: number, names: unknown): Promise<void> {
    if (!Array.isArray(names)) return;
    for (const index of names.keys()) {
      const objectId = (await this.#ask(document, `file(${step}, ${index})`))?.result.objectId ?? '';
      names[index] = (await document.session.send('DOM.getFileInfo', { objectId })).path || names[index];
    }
  }
}
