import type { Action, Ending } from '../core/action.ts';
import { type Call, printCall } from '../core/call.ts';
import { ActionError } from '../core/errors.ts';
import type { Emit, Target } from '../core/events.ts';
import { lastingReference } from '../core/lasting-reference.ts';
import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import type { Sent } from '../core/request.ts';
import { hasState, type Point, type Screen } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';
import type { Survey } from '../core/survey.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { abortable } from '../util/abortable.ts';
import { type BoundCall, bindCall, pointReferences } from './bind-call.ts';
import { CallSends } from './call-sends.ts';
import type { Extension, Illustration, Reader } from './extension.ts';
import { withoutLabels } from './guide/labels.ts';
import { maskedScreenshot } from './masked-screenshot.ts';
import { maySend } from './may-send.ts';
import { RunOver } from './run-over.ts';
import { InterruptedCall, runWithRecovery, withWhatLeft } from './run-with-recovery.ts';
import { describeChange } from './screen-change.ts';

export interface CallResult {
  call: string;
  ok: boolean;
  changed: boolean;
  says: Message[];
  /** What it sent, and what an earlier call sent too late for its own result. */
  sent: Sent[];
  /** Absent if the call never got as far as its action. */
  bound?: BoundCall;
  /** The screen that the call was made on. */
  screen: Screen;
  /** The screen that it left. */
  after?: Screen | undefined;
  navigated?: boolean;
  ending?: Ending;
  value?: unknown;
}

export interface OperatorSetup {
  surface: Surface;
  extensions: readonly Extension[];
  prompts: Prompts;
  /** The names of the actions that are switched off. */
  without: readonly string[];
  /** A call may give a control by its label, as a guided model does. */
  takesLabels?: boolean;
  emit: Emit;
}

function unlessActionError(error: unknown): undefined {
  if (error instanceof ActionError) return undefined;
  throw error;
}

function describeTargets({ targets }: BoundCall, screen: Screen): Target[] {
  return [...targets.values()].map((control) => {
    const { role, name, near } = lastingReference(screen, control);
    const told = typeof near === 'string' ? { near } : near !== undefined && { ambiguous: true };
    return { id: control.id, role, name, ...told, ...(hasState(control, 'checked') && { checked: true }) };
  });
}

/** The one way to a surface: every look and every call passes here, with its guards, redaction and effect. */
export class Operator {
  /** Why the last look saw nothing, if it did. */
  blindness: Message | undefined;
  private latest: Screen | undefined;
  private readonly setup: OperatorSetup;
  private readonly sends: CallSends;

  constructor(setup: OperatorSetup) {
    this.setup = setup;
    this.sends = new CallSends(setup.extensions, (request) => this.redact(request));
  }

  get actions(): Action[] {
    const { surface, extensions, without } = this.setup;
    const all = [...surface.actions, ...extensions.flatMap((extension) => extension.actions ?? [])];
    // A later action takes the place of an earlier one of its name.
    const distinct = new Map(all.map((action) => [action.name, action]));
    return [...distinct.values()].filter((action) => !without.includes(action.name));
  }

  redact<Value>(value: Value): Value {
    return this.filter(value, 'redact');
  }

  scrub<Value>(value: Value): Value {
    return this.filter(value, 'scrub');
  }

  disclose<Value>(value: Value): Value {
    return this.filter(value, 'disclose');
  }

  /** A PNG of what is in view, with whatever the extensions hide blacked out. */
  async screenshot(): Promise<Uint8Array> {
    const { surface, extensions } = this.setup;
    if (!extensions.some((extension) => extension.masks)) return surface.screenshot();
    return maskedScreenshot(surface, (screen) => extensions.flatMap((extension) => extension.masks?.(screen) ?? []));
  }

  async look(signal: AbortSignal): Promise<Screen> {
    try {
      const seen = await abortable(this.setup.surface.observe(signal), signal);
      this.latest = this.setup.extensions.reduce(
        (screen, extension) => extension.redactScreen?.(screen) ?? screen,
        seen,
      );
      this.blindness = undefined;
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      this.blindness = this.admit(error.advice);
      const { kind = 'Page' } = this.setup.surface;
      const { title = '', location = '' } = this.latest?.kind === kind ? this.latest : {};
      this.latest = { kind, title, location, nodes: [] };
    }
    const screen = this.latest;
    const digest = this.setup.extensions.find((extension) => extension.pixels)?.pixels?.(screen, this);
    const pixels = digest && (await abortable(digest, signal));
    if (pixels) screen.pixels = pixels;
    return screen;
  }

  /** The picture that goes with a screen, if this reader is to have one. */
  async illustrate(screen: Screen, reader: Reader, signal: AbortSignal): Promise<Illustration> {
    const shown = this.setup.extensions.find((extension) => extension.illustrate)?.illustrate?.(screen, this, reader);
    const { image, says } = shown ? await abortable(shown, signal) : { image: undefined, says: [] };
    return { image, says: says.map((said) => this.admit(said)) };
  }

  /** The screen as last seen: after a call, that is the screen it left. */
  async current(signal: AbortSignal): Promise<Screen> {
    return this.latest ?? this.look(signal);
  }

  /** The whole page with its links and forms; undefined where the surface has no pages, or cannot read this one. */
  async survey(signal: AbortSignal): Promise<Survey | undefined> {
    const { surface, extensions } = this.setup;
    const page = await surface.survey?.(signal).catch(unlessActionError);
    if (!page) return undefined;
    for (const extension of extensions) Object.assign(page, extension.redactScreen?.(page));
    return this.redact(page);
  }

  /** Loads a page only to survey it. That is an event, but no call: nothing that follows may rely on it. */
  async peek(url: string, signal: AbortSignal): Promise<Survey | undefined> {
    const screen = this.latest ?? { kind: 'Page', title: '', location: '', nodes: [] };
    const load = async () => {
      const call = { name: 'navigate', args: [url], keywords: {} };
      const bound = bindCall(call, this.actions, screen);
      const guarded = { ...bound, written: printCall(call) };
      for (const extension of this.setup.extensions) await extension.guard?.(guarded, screen, signal);
      await this.setup.surface.watchSends?.(this.sends.watcher(bound, screen, signal));
      this.forget();
      await abortable(bound.action.run(bound.args, { screen, signal }), signal);
      return this.survey(signal);
    };
    const survey = await load().catch(unlessActionError);
    // What a page was kept from sending as it loaded is no fault of the next call.
    await this.sends.verdict();
    if (survey) this.setup.emit({ type: 'visited', location: survey.location, title: survey.title });
    return survey;
  }

  /** Scrolls a control of a survey into view, if it can be. */
  async reveal(id: number, signal: AbortSignal): Promise<void> {
    await this.setup.surface.reveal?.(id, signal).catch(unlessActionError);
    this.forget();
  }

  async textOf(id: number, signal: AbortSignal): Promise<string | undefined> {
    const text = await this.setup.surface.textOf?.(id, signal).catch(unlessActionError);
    // Typing back a text that holds a secret would put its placeholder there.
    return text === this.redact(text) ? text : undefined;
  }

  /** Something else has used the surface, so the last screen no longer holds. */
  forget(): void {
    this.latest = undefined;
  }

  /** Makes calls in order. The queue stops at an error, a navigation or an ending. */
  async performAll(calls: Call[], signal: AbortSignal, maxCalls = calls.length): Promise<CallResult[]> {
    const results: CallResult[] = [];
    for (const [index, call] of calls.entries()) {
      const previous = results.at(-1);
      if (previous?.ending) break;
      const ends = this.actions.some((action) => action.name === call.name && action.ends);
      const halts = {
        error: !previous?.ok,
        navigation: previous?.navigated,
        unseen: ends || previous?.bound?.action.last,
        limit: index >= maxCalls,
      };
      const reason = Object.entries(halts).find(([, applies]) => applies)?.[0];
      if (previous && reason) {
        const skipped = calls.slice(index).map(({ name }) => name);
        previous.says.push(message('effects/not-run', { calls: skipped, reason, limit: maxCalls }));
        break;
      }
      results.push(await this.perform(call, signal));
    }
    return results;
  }

  async perform(written: Call, signal: AbortSignal): Promise<CallResult> {
    const began = performance.now();
    const refusedLate = await abortable(this.sends.verdict(), signal);
    const screen = await this.current(signal);
    const call = this.setup.takesLabels ? withoutLabels(written, this.actions, screen) : written;
    const printed = this.redact(printCall(call));
    const result: CallResult = { call: printed, ok: false, changed: false, says: [], sent: [], screen };
    try {
      const bound = bindCall(call, this.actions, screen);
      const guarded = { ...bound, written: printCall(call) };
      for (const extension of this.setup.extensions) await extension.guard?.(guarded, screen, signal);
      result.bound = { ...bound, args: this.redact(bound.args) };
      await this.run(bound, result, signal);
    } catch (error) {
      if (error instanceof RunOver && result.bound && !signal.aborted && error === this.sends.ended) {
        // The journal must show that the send was stopped, or a resumed run would take it as perhaps made.
        result.says = [this.admit(message('errors/needs-user', { question: error.message }))];
        this.report(result, began);
      }
      if (!(error instanceof ActionError)) throw error;
      result.says = [this.admit(error.advice), ...(error instanceof InterruptedCall ? [error.recovery] : [])];
      // A call that failed may still have done a part of its work.
      if (result.bound) await this.look(signal);
    }
    if (refusedLate) result.says.push(this.admit(refusedLate.advice));
    this.report(result, began);
    for (const extension of this.setup.extensions) extension.called?.(result);
    return result;
  }

  private report(result: CallResult, began: number): void {
    const { sent: left, talked, note } = this.sends.take();
    // A tool's requests are its own.
    const seesRequests = this.setup.surface.seesRequests && !result.bound?.action.offScreen;
    result.sent = left;
    if (!result.ok && result.bound) result.says = withWhatLeft(result.says, left, Boolean(seesRequests) && !talked);
    if (note) result.says.push(this.admit(note));
    result.after = this.latest;
    result.call = this.redact(result.call);
    const { call, ok, changed, says, screen } = result;
    const text = says.map((said) => this.setup.prompts.render(said)).join('\n');
    const code = ok ? undefined : says[0]?.prompt;
    const movedTo = this.latest?.location === screen.location ? undefined : this.latest?.location;
    const ms = performance.now() - began;
    const sent = result.sent.map(({ method, url, status }) => ({ method, url, status }));
    const seen = { ...(movedTo && { movedTo }), ...((seesRequests || sent.length > 0) && { sent }) };
    this.setup.emit({ type: 'called', call, ok, changed, text, code, ms, ...seen, ...(talked && { talked }) });
  }

  private async run(bound: BoundCall, result: CallResult, signal: AbortSignal): Promise<void> {
    const { screen } = result;
    const points = await this.locate(bound, signal);
    signal.throwIfAborted();
    const sends = maySend(bound);
    const targets = describeTargets(bound, screen);
    // A guard may have found a secret in the call.
    result.call = this.redact(result.call);
    this.setup.emit({ type: 'calling', call: result.call, targets, ...(sends && { sends }) });
    if (sends) for (const extension of this.setup.extensions) await extension.committing?.();
    await this.setup.surface.watchSends?.(this.sends.watcher(bound, screen, signal));
    const running = runWithRecovery(bound.action, { ...bound.args, ...points }, { screen, signal });
    const effect = await abortable(
      running.finally(async () => {
        // A refused send is the cause of whatever else went wrong.
        const refusal = await this.sends.verdict();
        if (refusal && !bound.action.ends) throw refusal;
      }),
      signal,
    );
    result.ok = true;
    result.says = (effect.says ?? []).map((said) => this.admit(said));
    result.ending = this.redact(effect.ending);
    if (effect.ending) return;
    result.value = this.redact(effect.value);
    result.navigated = effect.navigated;
    const after = await this.look(signal);
    const change = this.blindness ?? describeChange(screen, after, effect.navigated ?? false);
    // A point may be on something drawn, where only pixels would show the change.
    const unseen = effect.changed || (Object.keys(points).length > 0 && !after.pixels);
    result.changed = Boolean(change || unseen);
    if (change) result.says.push(change);
    else if (result.says.length === 0) result.says.push(message(unseen ? 'effects/unseen' : 'effects/nothing'));
  }

  private async locate(bound: BoundCall, signal: AbortSignal): Promise<Record<string, Point>> {
    const points: Record<string, Point> = {};
    for (const [name, reference] of pointReferences(bound)) {
      const description = this.redact(reference.description);
      const found = this.setup.extensions.find((extension) => extension.locate)?.locate?.(description, this, signal);
      if (!found) throw new ActionError(message('errors/vision/unavailable'));
      points[name] = await abortable(found, signal);
      this.setup.emit({ type: 'grounded', description, ...points[name] });
    }
    return points;
  }

  private filter<Value>(value: Value, hook: 'redact' | 'scrub' | 'disclose'): Value {
    const filters = this.setup.extensions.filter((extension) => extension[hook]);
    if (filters.length === 0) return value;
    return mapText(value, (text) => filters.reduce((result, extension) => extension[hook]?.(result) ?? result, text));
  }

  private admit(said: Message): Message {
    return mapText(this.redact(said), escapeTags);
  }
}
