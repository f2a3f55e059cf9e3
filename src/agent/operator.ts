import type { Action, ActionContext, Effect } from '../core/action.ts';
import { type Call, ControlReference, printCall } from '../core/call.ts';
import { ActionError, ErrandError } from '../core/errors.ts';
import type { Emit, Target } from '../core/events.ts';
import { controlById } from '../core/find-control.ts';
import { lastingReference } from '../core/lasting-reference.ts';
import { message } from '../core/message.ts';
import type { RequestFilter, Sent } from '../core/request.ts';
import { type Control, hasState, NO_SCREEN, type Point, type Screen } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';
import type { Survey } from '../core/survey.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { abortable } from '../util/abortable.ts';
import { type BoundCall, bindCall, controlArguments, namesId, ocrTargets, pointReferences } from './bind-call.ts';
import type { CallResult } from './call-result.ts';
import { CallSends } from './call-sends.ts';
import { type Ocr, withDrawnText } from './drawn-text.ts';
import type { Extension } from './extension.ts';
import { onlyControl } from './locate-control.ts';
import { maySend } from './may-send.ts';
import type { Notation } from './notation.ts';
import { Observer, unlessActionError } from './observer.ts';
import type { Redaction } from './redaction.ts';
import { RunOver } from './run-over.ts';
import { InterruptedCall, runWithRecovery, withWhatLeft } from './run-with-recovery.ts';
import { describeChange, passedNotices, unchanged } from './screen-change.ts';
import type { Vision } from './vision.ts';

interface OperatorSetup {
  surface: Surface;
  redaction: Redaction;
  vision: Vision | undefined;
  ocr: Ocr | undefined;
  prompts: Prompts;
  /** The names of the actions that are switched off. */
  without: readonly string[];
  emit: Emit;
  /** Hears of a send as it leaves, even if its call never ends. Its `status` is filled in when the answer comes. */
  onSent(sent: Sent): void;
}

export function describeTargets({ targets }: Pick<BoundCall, 'targets'>, screen: Screen): Target[] {
  return [...targets.values()].map((control) => {
    const { role, name, near } = lastingReference(screen, control);
    const told = typeof near === 'string' ? { near } : near !== undefined && { ambiguous: true };
    return { id: control.id, role, name, ...told, ...(hasState(control, 'checked') && { checked: true }) };
  });
}

/** The one way to a surface: every look and every call passes here, with its guards, redaction and effect. */
export class Operator extends Observer {
  /** In the order in which their hooks run. */
  readonly extensions: Extension[] = [];
  private without: readonly string[];
  private readonly setup: OperatorSetup;
  private readonly sends: CallSends;

  constructor(setup: OperatorSetup) {
    super(setup.surface, setup.redaction, setup.vision, setup.ocr);
    this.setup = setup;
    this.without = setup.without;
    this.sends = new CallSends(this.extensions, this.redact, setup.onSent);
  }

  use(...extensions: Extension[]): void {
    this.extensions.push(...extensions);
  }

  /** Holds later calls to what applies only to a model: a guard ahead of the others, and its own list of calls. */
  restrict(guard: Extension, without: readonly string[]): void {
    this.extensions.unshift(guard);
    this.without = without;
  }

  get actions(): Action[] {
    const all = [...this.surface.actions, ...this.extensions.flatMap((extension) => extension.actions ?? [])];
    // A later action takes the place of an earlier one of its name.
    const distinct = new Map(all.map((action) => [action.name, action]));
    return [...distinct.values()].filter((action) => !this.without.includes(action.name));
  }

  /** Loads a page only to survey it. That is an event, but no call: nothing that follows may rely on it. */
  async peek(url: string, signal: AbortSignal): Promise<Survey | undefined> {
    const screen = this.latest ?? NO_SCREEN;
    const load = async () => {
      const call = { name: 'navigate', args: [url], keywords: {} };
      const bound = bindCall(call, this.actions, screen);
      await this.guard(bound, call, screen, signal);
      await this.surface.watchSends?.(this.sends.watcher(bound, screen, signal));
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

  /** Scrolls a control of a survey or of the whole page into view, if it can be. */
  async reveal(id: number, signal: AbortSignal): Promise<void> {
    await this.surface.reveal?.(id, signal).catch(unlessActionError);
    this.forget();
  }

  /** Moves the focus, as the next call is about to. What the page sends at that counts as the last call's. */
  async focus(id: number, signal: AbortSignal): Promise<void> {
    if (!this.surface.focus) return;
    await abortable(this.surface.focus(id, signal), signal).catch(unlessActionError);
    this.forget();
  }

  /** Replaces a field's text for an action whose own call has passed the guards. It never presses Enter. */
  fill(
    id: number,
    text: string,
    context: ActionContext,
    filling: ActionContext['filling'] = 'secret',
  ): Promise<Effect> {
    const type = this.surface.actions.find((action) => action.name === 'type');
    if (!type) throw new ErrandError('surface', `The ${this.surface.name} surface cannot type.`);
    return type.run({ id, text: text.replace(/\r?\n$/, '\r') }, { ...context, filling });
  }

  /** Puts every request to `filter` from now on, between calls too. */
  async filterRequests(filter: RequestFilter): Promise<void> {
    await this.surface.filterRequests?.(filter);
  }

  /** Brings the surface back to where a run broke off. Resolves to whether the address was loaded. */
  async restore(from: { lastId: number; state: unknown; address?: string }, signal: AbortSignal): Promise<boolean> {
    const { surface } = this;
    surface.skipIds?.(from.lastId);
    if (from.state) await surface.restoreState?.(from.state);
    if (!from.address || !surface.visit) return false;
    await surface.visit(from.address, signal);
    return true;
  }

  /** Makes calls in order. The queue stops at an error or an ending. A navigation drops the calls that name an id. */
  async performAll(calls: Call[], signal: AbortSignal, maxCalls: number, notation?: Notation): Promise<CallResult[]> {
    const results: CallResult[] = [];
    const dropped: string[] = [];
    for (const [index, call] of calls.entries()) {
      const previous = results.at(-1);
      if (previous?.ending) break;
      const action = this.actions.find(({ name }) => name === call.name);
      const halts = {
        error: !previous?.ok,
        unseen: action?.ends || previous?.bound?.action.last,
        limit: index >= maxCalls,
      };
      const reason = Object.entries(halts).find(([, applies]) => applies)?.[0];
      if (previous && reason) {
        const skipped = calls.slice(index).map(({ name }) => name);
        previous.says.push(message('effects/not-run', { calls: skipped, reason, limit: maxCalls }));
        break;
      }
      // A form must not be sent without the field that a dropped call was to fill.
      const dependsOnDropped = dropped.length > 0 && action?.effect !== 'read';
      const isStale = results.some(({ navigated }) => navigated) && namesId(call, this.actions);
      if (isStale || dependsOnDropped) dropped.push(call.name);
      else results.push(await this.perform(call, signal, notation));
    }
    if (dropped.length > 0) {
      const moved = results.findLast(({ navigated }) => navigated);
      moved?.says.push(message('effects/not-run', { calls: dropped, reason: 'navigation', limit: maxCalls }));
    }
    return results;
  }

  async perform(written: Call, signal: AbortSignal, notation?: Notation): Promise<CallResult> {
    const began = performance.now();
    const refusedLate = await abortable(this.sends.verdict(), signal);
    const screen = await this.current(signal);
    const call = notation?.read(written, this.actions, screen) ?? written;
    const printed = this.redact(printCall(call));
    const result: CallResult = { call: printed, ok: false, changed: false, says: [], sent: [], screen };
    try {
      const located = await this.bringIntoView(call, signal);
      result.screen = await this.current(signal);
      const bound = bindCall(call, this.actions, result.screen, located);
      await this.guard(bound, call, result.screen, signal);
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
    for (const extension of this.extensions) extension.called?.(result);
    return result;
  }

  /** Finds the control of each reference in a call, and scrolls to it if it is out of view. */
  private async bringIntoView(call: Call, signal: AbortSignal): Promise<Map<ControlReference, Control>> {
    const located = new Map<ControlReference, Control>();
    for (const reference of controlArguments(call, this.actions)) {
      if (!(reference instanceof ControlReference)) continue;
      located.set(reference, onlyControl(reference, await this.locate(reference, signal)));
    }
    // Of the two ends of a drag, the first is where the pointer starts.
    const [first] = located.values();
    if (first && !controlById(await this.current(signal), first.id)) await this.reveal(first.id, signal);
    return located;
  }

  private async guard(bound: BoundCall, call: Call, screen: Screen, signal: AbortSignal): Promise<void> {
    const guarded = { ...bound, written: printCall(call) };
    for (const extension of this.extensions) await extension.guard?.(guarded, screen, signal);
  }

  private report(result: CallResult, began: number): void {
    const { sent: left, talked, note } = this.sends.take();
    // A tool's requests are its own.
    const seesRequests = this.surface.seesRequests && !result.bound?.action.offScreen;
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
    const points = await this.ground(bound, signal);
    signal.throwIfAborted();
    const sends = maySend(bound);
    const targets = describeTargets(bound, screen);
    // A guard may have found a secret in the call.
    result.call = this.redact(result.call);
    this.setup.emit({ type: 'calling', call: result.call, targets, ...(sends && { sends }) });
    if (sends) for (const extension of this.extensions) await extension.committing?.();
    await this.surface.watchSends?.(this.sends.watcher(bound, screen, signal));
    const running = withDrawnText(bound, screen, () =>
      runWithRecovery(bound.action, { ...bound.args, ...points }, { screen, signal, redact: this.redact }),
    );
    const effect = await abortable(
      running.finally(async () => {
        // A refused send is the cause of whatever else went wrong.
        const refusal = await this.sends.verdict();
        if (refusal && !bound.action.ends) throw refusal;
      }),
      signal,
    );
    result.ok = true;
    result.says = this.admit(effect.says ?? []);
    result.ending = this.redact(effect.ending);
    if (effect.ending) return;
    result.value = this.redact(effect.value);
    result.navigated = effect.navigated;
    const after = await this.look(signal);
    const movesView = bound.action.does === 'scroll' || bound.action.does === 'search';
    const sent = this.sends.untold.filter(({ isBeacon }) => !isBeacon);
    const change =
      this.blindness ??
      (await describeChange(screen, after, {
        navigated: effect.navigated ?? false,
        posted: sent.some(({ isForm, method }) => isForm && method === 'POST'),
        movesView,
        targets: targets.map(({ id }) => id),
        drift: async () => this.redact(await effect.drift?.()),
      }));
    const passed = passedNotices(movesView ? [] : this.admit(effect.notices ?? []), screen, after);
    // A point may be on something drawn, where only pixels would show the change.
    const unseen = effect.changed || (Object.keys(points).length > 0 && !after.pixels);
    result.changed = Boolean(change || unseen || passed);
    result.says.push(...[passed, change].filter((said) => said !== undefined));
    if (result.says.length === 0) result.says.push(this.admit(unchanged(Boolean(unseen), sent)));
  }

  private async ground(bound: BoundCall, signal: AbortSignal): Promise<Record<string, Point>> {
    const points = await this.placesOf(ocrTargets(bound), signal);
    for (const [name, reference] of pointReferences(bound)) {
      const description = this.redact(reference.description);
      if (!this.vision) throw new ActionError(message('errors/vision/unavailable'));
      points[name] = await abortable(this.vision.locate(description, this, signal), signal);
      this.setup.emit({ type: 'grounded', description, ...points[name] });
    }
    return points;
  }
}
