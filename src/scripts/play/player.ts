import { setTimeout as sleep } from 'node:timers/promises';
import { bindCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import type { RunContext } from '../../agent/run-context.ts';
import type { Action, Ending } from '../../core/action.ts';
import { type Call, ControlReference, type Literal, printCall, printLiteral } from '../../core/call.ts';
import { ActionError } from '../../core/errors.ts';
import { controlById, findControls } from '../../core/find-control.ts';
import { findExactly } from '../../core/lasting-reference.ts';
import { type Message, message } from '../../core/message.ts';
import { linesOf, readValues } from '../../core/page-text.ts';
import { printScreen } from '../../core/print-screen.ts';
import { hasState } from '../../core/screen.ts';
import { fold } from '../../util/text.ts';
import { isScriptFunction, SCRIPT_ACTIONS, SCRIPT_FUNCTIONS } from './script-functions.ts';
import { ScriptSteps } from './script-steps.ts';
import { type Sought, seek } from './seek.ts';

const RETRY_MS = 100;

/** The control was not ready, and nothing was sent to it. */
export const NOT_READY = /^errors\/\w+\/(stale|gone|relabelled|covered|hidden|disabled)$/;

/** A call that did not work. `code` is the name of the prompt that explains why. */
export class Misfit extends Error {
  readonly call: string;
  readonly code: string;

  constructor(call: string, code: string, reason: string) {
    super(reason);
    this.call = call;
    this.code = code;
  }
}

const soughtControl = (reference: ControlReference): Sought<number> => ({
  hint: typeof reference.near === 'string' ? reference.near : reference.name,
  matches: (screen) => findExactly(screen, reference).map(({ id }) => id),
});

const soughtText = (text: string): Sought<number> => ({
  hint: text,
  matches(screen) {
    const shown = linesOf(printScreen(screen)).flatMap((line) => line.map((piece) => piece.text));
    return fold(shown.join(' ')).includes(fold(text)) ? [0] : [];
  },
});

const refusal = (matches: unknown[], what: string): ActionError =>
  new ActionError(
    matches.length === 0
      ? message('errors/replay/missing', { what })
      : message('errors/replay/ambiguous', { what, count: matches.length }),
  );

/** Makes a script's calls. It waits for each control, and acts only if exactly one fits. */
export class Player {
  readonly steps: ScriptSteps;
  /** Set once the script has called `done` or `fail`. */
  ending: Ending | undefined;
  /** Whether `old` has been called. */
  gaveOld = false;
  private readonly run: RunContext;
  private readonly seconds: number;

  constructor(run: RunContext, seconds: number) {
    this.run = run;
    this.seconds = seconds;
    this.steps = new ScriptSteps(run);
  }

  get actions(): Action[] {
    return [...this.run.operator.actions.filter(({ name }) => !isScriptFunction(name)), ...SCRIPT_ACTIONS];
  }

  /** Resolves to what the call gives the script. Throws a `Misfit`. */
  async call(call: Call): Promise<unknown> {
    const began = performance.now();
    const note = (ok: boolean, text: string, code?: string) => {
      const printed = this.run.operator.redact(printCall(call));
      this.run.emit({ type: 'called', call: printed, ok, changed: false, text, code, ms: performance.now() - began });
      return printed;
    };
    try {
      if (call.name === 'check' || call.name === 'uncheck') return await this.tick(call);
      if (!isScriptFunction(call.name)) return await this.act(call);
      const { args } = bindCall(call, SCRIPT_ACTIONS, await this.steps.current());
      if (call.name === 'quoted') return encodeURIComponent(Buffer.from(String(args.value)).toString());
      this.gaveOld ||= call.name === 'old';
      if (call.name === 'old') return args.value;
      const value = call.name === 'text' ? await this.read(args) : await this.isThere(args, call.name === 'expect');
      note(true, call.name === 'expect' ? '' : String(value));
      return value;
    } catch (error) {
      if (!(error instanceof ActionError)) throw error;
      const reason = this.tell([this.run.operator.admit(error.advice)]);
      await this.steps.beginStep();
      throw new Misfit(note(false, reason, error.advice.prompt), error.advice.prompt, reason);
    }
  }

  private deadline(seconds = this.seconds): number {
    return performance.now() + seconds * 1000;
  }

  /** A script may look for the very text that it has typed as a password, which screens hide. */
  private asShown(reference: ControlReference): ControlReference {
    const { name, near, like } = this.run.operator.redact({ ...reference });
    return new ControlReference(reference.role, name, near, { ...reference, like });
  }

  private tell(says: Message[]): string {
    return says.map((said) => this.run.prompts.render(said)).join('\n');
  }

  private async only<Match>(sought: Sought<Match>, what: string, deadline: number): Promise<Match> {
    const matches = await seek(this.steps, sought, deadline);
    if (matches.length !== 1 || matches[0] === undefined) throw refusal(matches, what);
    return matches[0];
  }

  /** A reference stays in the call, for those who read the journal, wherever a reply's would mean the same control. */
  private async locate(value: Literal, deadline: number): Promise<Literal> {
    if (!(value instanceof ControlReference)) return value;
    const id = await this.only(soughtControl(this.asShown(value)), printLiteral(value), deadline);
    const loosely = findControls(await this.steps.current(), value);
    return loosely.length === 1 && loosely[0]?.id === id ? value : id;
  }

  private async located({ name, args, keywords }: Call, deadline: number): Promise<Call> {
    const call: Call = { name, args: [], keywords: {} };
    for (const value of args) call.args.push(await this.locate(value, deadline));
    for (const [key, value] of Object.entries(keywords)) call.keywords[key] = await this.locate(value, deadline);
    return call;
  }

  private async act(call: Call): Promise<unknown> {
    const deadline = this.deadline();
    const codeOf = ({ ok, says }: CallResult) => (ok ? '' : (says[0]?.prompt ?? ''));
    const attempt = async () => this.steps.perform(await this.located(call, deadline));
    let result = await attempt();
    while (NOT_READY.test(codeOf(result)) && performance.now() < deadline) {
      await sleep(RETRY_MS, undefined, { signal: this.steps.signal });
      result = await attempt();
    }
    const told = this.tell(result.says);
    if (!result.ok) throw new Misfit(this.run.operator.redact(printCall(call)), codeOf(result), told);
    this.ending = result.ending;
    return (call.name === 'ask_user' ? result.says[0]?.vars.answer : result.value) ?? told;
  }

  /** A box that is already as it should be is left alone, where a click would turn it. */
  private async tick(call: Call): Promise<unknown> {
    const located = await this.located(call, this.deadline());
    const screen = await this.steps.current();
    const box = controlById(screen, bindCall(located, SCRIPT_ACTIONS, screen).args.id);
    return box && hasState(box, 'checked') === (call.name === 'check') ? '' : this.act({ ...call, name: 'click' });
  }

  private read(args: Record<string, unknown>): Promise<string> {
    const place = this.run.operator.redact(SCRIPT_FUNCTIONS.text.parse(args));
    const sought: Sought<string> = {
      hint: place.near,
      matches: (screen) => readValues(linesOf(printScreen(screen)), place),
    };
    return this.only(sought, printCall({ name: 'text', args: [place.near], keywords: {} }), this.deadline());
  }

  private async isThere(args: Record<string, unknown>, must: boolean): Promise<boolean> {
    const { what, seconds = must ? this.seconds : 0 } = SCRIPT_FUNCTIONS.expect.parse(args);
    const wanted = what instanceof ControlReference ? what : String(what);
    const sought =
      typeof wanted === 'string' ? soughtText(this.run.operator.redact(wanted)) : soughtControl(this.asShown(wanted));
    const matches = await seek(this.steps, sought, this.deadline(seconds));
    if (must && matches.length === 0) throw refusal(matches, printLiteral(wanted));
    return matches.length > 0;
  }
}
