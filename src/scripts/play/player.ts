import { setTimeout as sleep } from 'node:timers/promises';
import { bindCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import { type Located, needsWholePage } from '../../agent/locate-control.ts';
import type { Action, Ending } from '../../core/action.ts';
import { type Call, ControlReference, type Literal, printCall, printLiteral } from '../../core/call.ts';
import { ActionError } from '../../core/errors.ts';
import { controlById, findControls, isLike, similarControls } from '../../core/find-control.ts';
import { type Message, message } from '../../core/message.ts';
import { labelOf } from '../../core/print-screen.ts';
import { type Control, hasState, type ScreenNode } from '../../core/screen.ts';
import type { HostedRun } from '../../extensions/common/extension-host.ts';
import { fold } from '../../util/text.ts';
import { holdsValue } from '../page/records.ts';
import { offersSignIn } from '../page/sign-in-page.ts';
import { findTarget, findTargets, referenceWith } from './find-target.ts';
import { Misfit, NOT_READY } from './misfit.ts';
import type { Variables } from './played.ts';
import { Queries } from './queries.ts';
import { isThere, readText } from './read-page.ts';
import { isScriptFunction, SCRIPT_ACTIONS, SCRIPT_FUNCTIONS, STATE_SETTERS } from './script-functions.ts';
import { ScriptSteps } from './script-steps.ts';
import { SendChecks } from './send-checks.ts';
import { TypedFields } from './typed-fields.ts';

const RETRY_MS = 100;
const SIMILAR_SHOWN = 3;

interface PlayerSetup {
  /** How long a target is waited for. */
  seconds: number;
  values: readonly string[];
  /** The values that are not the script's own defaults. */
  given: readonly string[];
  /** The run began with a saved sign-in. */
  hasSignIn: boolean;
}

/** The reference that a call could not find, and the page on which it was looked for. */
export interface Miss extends Located {
  reference: ControlReference;
}

/** Makes a script's calls. It waits for each control, acts only if exactly one fits, and checks what came of it. */
export class Player {
  readonly steps: ScriptSteps;
  readonly checks: SendChecks;
  readonly fields: TypedFields;
  readonly queries: Queries;
  /** Set once the script has called `done` or `fail`. */
  ending: Ending | undefined;
  /** Whether `old` has been called. */
  gaveOld = false;
  /** The line that is being played, and the variables so far. Only a plain script tells them. */
  line: number | undefined;
  variables: Variables | undefined;
  miss: Miss | undefined;
  /** Stands around each call, and may make up for one that fails. */
  around = (call: Call, make: (call: Call) => Promise<unknown>): Promise<unknown> => make(call);
  /** Runs once a call's targets are found, and before it is made. */
  beforeAct: ((call: Call) => void) | undefined;
  /** Dialogs that `dismiss` did not find, and that may still come. */
  private awaited: ControlReference[] = [];
  /** The last call found its box as it should be, and so sent nothing. */
  private wasIdle = false;
  private readonly run: HostedRun;
  private readonly seconds: number;
  private readonly hasSignIn: boolean;

  constructor(run: HostedRun, { seconds, values, given, hasSignIn }: PlayerSetup) {
    this.hasSignIn = hasSignIn;
    this.run = run;
    this.seconds = seconds;
    this.steps = new ScriptSteps(run, () => this.dismissLate());
    this.checks = new SendChecks(run);
    this.fields = new TypedFields(run, (text) => this.queries.isGiven(text));
    this.queries = new Queries(run.operator.redact(values), run.operator.redact(given));
  }

  get actions(): Action[] {
    return [...this.run.operator.actions.filter(({ name }) => !isScriptFunction(name)), ...SCRIPT_ACTIONS];
  }

  /** The call that failed was for a record that the page does not have, or has twice. */
  get missesRecord(): boolean {
    const key = this.miss && this.queries.keyOf(this.miss.reference);
    if (!this.miss || !key || this.miss.on.front) return false;
    const { reference, found, on } = this.miss;
    const { near, name, like } = reference;
    const text = typeof near === 'string' && holdsValue(near, key, false) ? near : name || (like ?? '');
    const isIt = (node: ScreenNode) => isLike(node.name, text) || fold(node.name) === fold(key);
    return found.length > 1 || !on.nodes.some((node) => !node.editable && isIt(node));
  }

  /** A site that strangers may read does not ask them to sign in. It only leaves out what a user could do. */
  async hasLostSignIn(): Promise<boolean> {
    return this.hasSignIn && offersSignIn(this.miss?.on ?? (await this.steps.current()));
  }

  /** Resolves to what the call gives the script. Throws a `Misfit`. */
  call(call: Call): Promise<unknown> {
    return this.around(call, (made) => this.explaining(made, () => this.make(made)));
  }

  /** A script that runs off its end is done, unless its last call is in doubt. */
  finish(): Promise<unknown> {
    return this.explaining({ name: 'done', args: [], keywords: {} }, async () => this.checks.raiseDoubt());
  }

  /** Holds a call that an agent made in the script's place to the same checks. */
  adopt(call: Call, result: CallResult): Promise<unknown> {
    return this.explaining(call, () => this.review(result));
  }

  /** A script may look for the very text that it has typed as a password, which screens hide. */
  asShown(reference: ControlReference): ControlReference {
    const { name, near, like } = this.run.operator.redact({ ...reference });
    return referenceWith(reference, { name, near, like });
  }

  private async explaining(call: Call, work: () => Promise<unknown>): Promise<unknown> {
    const began = performance.now();
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      const { advice } = this.causeOf(error);
      const reason = this.tell([this.run.operator.admit(advice)]);
      await this.steps.beginStep();
      throw new Misfit(this.note(call, began, reason, advice.prompt), advice.prompt, reason);
    }
  }

  /** What a script misses after a form that came back is not the fault, but a result of it. */
  private causeOf(error: ActionError): ActionError {
    try {
      this.checks.raiseDoubt();
      return error;
    } catch (cause) {
      return cause as ActionError;
    }
  }

  private note(call: Call, began: number, text: string, code?: string): string {
    const printed = this.run.operator.redact(printCall(call));
    const ms = performance.now() - began;
    this.run.emit({ type: 'called', call: printed, ok: !code, changed: false, text, code, ms });
    return printed;
  }

  private async make(call: Call): Promise<unknown> {
    const { name } = call;
    this.miss = undefined;
    if (!isScriptFunction(name)) return this.act(call);
    if (name === 'check' || name === 'uncheck' || name === 'expand' || name === 'collapse') return this.set(call, name);
    const began = performance.now();
    const { args } = bindCall(call, SCRIPT_ACTIONS, await this.steps.current());
    if (name === 'quoted') return encodeURIComponent(Buffer.from(String(args.value)).toString());
    this.gaveOld ||= name === 'old';
    if (name === 'old') return args.value;
    if (name === 'may_fail') return void this.checks.mayFail.push(String(args.request));
    if (name === 'dismiss') return this.dismiss(args.what);
    const value = await this.inspect(name, args);
    this.note(call, began, name === 'text' || name === 'exists' ? String(value) : '');
    return value;
  }

  private async inspect(name: string, args: Record<string, unknown>): Promise<string | boolean> {
    if (name === 'text') return readText(this.run, this, SCRIPT_FUNCTIONS.text.parse(args), this.deadline());
    if (name === 'expect_sent') {
      if (!this.wasIdle) await this.checks.expect(SCRIPT_FUNCTIONS.expect_sent.parse(args), this.deadline());
      return true;
    }
    const { what, seconds = name === 'expect' ? this.seconds : 0 } = SCRIPT_FUNCTIONS.expect.parse(args);
    const wanted = what instanceof ControlReference ? this.asShown(what) : this.run.operator.redact(String(what));
    const found = await isThere(this.run, this, wanted, this.deadline(seconds));
    if (found || name === 'exists') return found;
    throw new ActionError(message('errors/replay/missing', { what: printLiteral(wanted), similar: [] }));
  }

  private deadline(seconds = this.seconds): number {
    return performance.now() + seconds * 1000;
  }

  private tell(says: Message[]): string {
    return says.map((said) => this.run.prompts.render(said)).join('\n');
  }

  private async only(written: ControlReference, does: Action['does'], deadline: number): Promise<Control> {
    const reference = this.asShown(written);
    const key = this.queries.keyOf(reference);
    const located = await findTarget(this.run, this.steps, reference, { deadline, key });
    const [control, other] = located.found;
    if (control && !other) {
      this.queries.check(reference, control, located.on, does);
      return control;
    }
    this.miss = { ...located, reference };
    const what = printLiteral(written);
    if (other) throw new ActionError(message('errors/replay/ambiguous', { what, count: located.found.length }));
    const similar = similarControls(located.on, reference).filter(({ name }) => name !== reference.name);
    const labels = [...new Set(similar.map(labelOf))].slice(0, SIMILAR_SHOWN);
    throw new ActionError(message('errors/replay/missing', { what, similar: labels }));
  }

  /** A reference stays in the call, for those who read the journal, wherever a reply's would mean the same control. */
  private async locate(value: Literal, does: Action['does'], deadline: number): Promise<Literal> {
    if (!(value instanceof ControlReference)) return value;
    const { id } = await this.only(value, does, deadline);
    if (!controlById(await this.steps.current(), id)) await this.run.operator.reveal(id, this.run.signal);
    const screen = await this.steps.current();
    const loosely = findControls(screen, value);
    return loosely.length === 1 && loosely[0]?.id === id && !needsWholePage(screen, value, loosely) ? value : id;
  }

  private async located({ name, args, keywords }: Call, deadline: number): Promise<Call> {
    const does = this.run.operator.actions.find((action) => action.name === name)?.does;
    const call: Call = { name, args: [], keywords: {} };
    for (const value of args) call.args.push(await this.locate(value, does, deadline));
    for (const [key, value] of Object.entries(keywords)) call.keywords[key] = await this.locate(value, does, deadline);
    return call;
  }

  private async attempt(written: Call, deadline: number): Promise<CallResult> {
    const call = await this.located(written, deadline);
    const screen = await this.steps.current();
    const bound = bindCall(call, this.run.operator.actions, screen);
    const target = bound.targets.get('id');
    // A script may also pick its control from `screen`.
    if (target && written.args[0] === call.args[0] && !(call.args[0] instanceof ControlReference))
      this.queries.check(undefined, target, screen, bound.action.does);
    this.checks.allow(bound, screen);
    this.beforeAct?.(written);
    await this.fields.check(bound, screen);
    return this.steps.perform(call);
  }

  private async act(call: Call): Promise<unknown> {
    const deadline = this.deadline();
    const codeOf = ({ ok, says }: CallResult) => (ok ? '' : (says[0]?.prompt ?? ''));
    this.wasIdle = false;
    let result = await this.attempt(call, deadline);
    while (NOT_READY.test(codeOf(result)) && result.sent.length === 0) {
      if (!(await this.dismissLate()) && performance.now() >= deadline) break;
      await sleep(RETRY_MS, undefined, { signal: this.steps.signal });
      result = await this.attempt(call, deadline);
    }
    // The run's ending names what may have taken effect, and knows that a search has not.
    const told = this.tell(result.says.filter(({ prompt }) => prompt !== 'errors/recovery/already-sent'));
    if (!result.ok) throw new Misfit(this.run.operator.redact(printCall(call)), codeOf(result), told);
    this.ending = result.ending;
    await this.review(result);
    return (call.name === 'ask_user' ? result.says[0]?.vars.answer : result.value) ?? told;
  }

  private async review(result: CallResult): Promise<void> {
    if (result.ending) return;
    const hasOpened = result.after?.front && !result.screen.front && result.bound?.action.does === 'activate';
    // From here on, a button of the same name is some other dialog's.
    if (result.navigated || hasOpened) this.awaited = [];
    this.queries.note(result);
    await this.fields.note(result);
    await this.checks.judge(result, this.fields.texts);
  }

  /** A box or a section that is already as it should be is left alone, where a click would turn it. */
  private async set(call: Call, name: keyof typeof STATE_SETTERS): Promise<unknown> {
    const click = { ...call, name: 'click' };
    const deadline = this.deadline();
    const located = await this.located(click, deadline);
    const { id } = bindCall(located, this.run.operator.actions, await this.steps.current()).args;
    const isSet = STATE_SETTERS[name];
    const before = controlById(await this.steps.current(), id);
    this.wasIdle = before !== undefined && isSet(before);
    if (this.wasIdle) return '';
    const told = await this.act(click);
    for (let screen = await this.steps.current(); ; screen = await this.steps.look()) {
      const now = controlById(screen, id);
      // A box that tells no state cannot be held to one, and a dialog may first ask whether to change it.
      const tells = now && (/^(checkbox|switch|radio|menuitem\w+)$/.test(now.role) || hasState(now, 'pressed'));
      if (!now || !tells || isSet(now) || screen.front) return told;
      if (performance.now() >= deadline)
        throw new ActionError(message('errors/replay/not-set', { control: labelOf(now) }));
      await sleep(RETRY_MS, undefined, { signal: this.steps.signal });
    }
  }

  private async dismiss(what: unknown): Promise<boolean> {
    if (!(what instanceof ControlReference)) {
      const facts = { signature: 'dismiss(what)', fault: 'invalid', argument: 'what', expected: 'control(…)' };
      throw new ActionError(message('errors/bad-arguments', facts));
    }
    this.awaited.push(this.asShown(what));
    return this.dismissLate();
  }

  /** Closes a dialog that the script has said may come, if it is there now. */
  private async dismissLate(): Promise<boolean> {
    if (this.awaited.length === 0) return false;
    const screen = await this.steps.current();
    const reference = this.awaited.find((one) => findTargets(screen, one).length === 1);
    const [button] = reference ? findTargets(screen, reference) : [];
    if (!button) return false;
    const result = await this.steps.perform({ name: 'click', args: [button.id], keywords: {} });
    this.checks.excuse();
    if (result.ok || !NOT_READY.test(result.says[0]?.prompt ?? ''))
      this.awaited = this.awaited.filter((one) => one !== reference);
    return result.ok;
  }
}
