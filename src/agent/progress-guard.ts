import { ActionError } from '../core/errors.ts';
import { message } from '../core/message.ts';
import type { Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';
import type { CallResult } from './call-result.ts';
import type { Extension } from './extension.ts';
import type { Step } from './history.ts';
import { RunOver } from './run-over.ts';
import { fingerprint } from './screen-change.ts';

const MAX_REFUSALS = 3;
const MAX_FAILED_STEPS = 5;
const LONGEST_CYCLE = 8;
const ROUNDS_TO_WARN = 2;
const ROUNDS_TO_STOP = 4;
/** After waiting this long, a call that did nothing may be tried again, as when polling a status. */
const SECONDS_TO_RETRY = 5;

const stuck = (answer: string): RunOver => new RunOver({ status: 'failed', cause: 'stuck', answer });

/** A call on a screen. Controls count by their place, since a reload gives the same ones new ids. */
function moveOf({ action, args, targets }: BoundCall, screen: Screen): string {
  const places = [...targets].map(([name, control]) => [name, [screen.nodes.indexOf(control)]]);
  return JSON.stringify([action.name, { ...args, ...Object.fromEntries(places) }]) + fingerprint(screen);
}

/** The most times that any short run of moves stands back to back at the end of `moves`. */
function roundsAtEnd(moves: string[]): number {
  let most = 1;
  for (let period = 1; period <= LONGEST_CYCLE; period++) {
    let repeated = 0;
    while (repeated + period < moves.length && moves.at(-1 - repeated) === moves.at(-1 - repeated - period)) repeated++;
    most = Math.max(most, 1 + Math.floor(repeated / period));
  }
  return most;
}

/** Refuses a call that is known to do nothing, and ends a run that is getting nowhere. */
export class ProgressGuard implements Extension {
  /** `sent` is an idle call that sent something, and `sent-earlier` one that an earlier subgoal made. */
  private readonly futile = new Map<string, 'failed' | 'read' | 'idle' | 'sent' | 'sent-earlier'>();
  private moves: string[] = [];
  private refusals = 0;
  private failedSteps = 0;
  private waited = 0;

  isFutile(call: BoundCall, screen: Screen): boolean {
    return this.futile.has(moveOf(call, screen));
  }

  /** The agent no longer knows its calls, so it may repeat them. It is warned before it sends a thing again. */
  forgetCalls(): void {
    this.forget((kind) => !kind.startsWith('sent'));
    for (const move of this.futile.keys()) this.futile.set(move, 'sent-earlier');
  }

  /** A new subgoal starts with no strikes against it. */
  forgive(): void {
    this.moves = [];
    this.refusals = 0;
    this.failedSteps = 0;
  }

  guard(call: BoundCall, screen: Screen): void {
    if (!this.isFutile(call, screen)) return;
    const move = moveOf(call, screen);
    if (this.futile.get(move) === 'sent-earlier') {
      this.futile.delete(move);

      throw new ActionError(message('errors/sent-earlier'));
    }
    if (++this.refusals >= MAX_REFUSALS)
      throw stuck(`The agent kept repeating ${call.action.name}, which changed nothing.`);
    throw new ActionError(message('errors/repeated-call'));
  }

  called({ bound, screen, ok, changed, says, sent }: CallResult): void {
    if (!bound || bound.action.ends) return;
    // The user may say yes the next time.
    if (says[0]?.prompt === 'errors/user-declined') return;
    if (ok && bound.action.does === 'wait') {
      this.waited += Number(bound.args.seconds);
      this.forget((kind) => kind === 'failed' || kind === 'read' || this.waited >= SECONDS_TO_RETRY);
      this.moves = [];
      return;
    }
    const move = moveOf(bound, screen);
    // What was read is shown only once, so reading it again later is fair.
    this.forget((kind) => kind === 'read');
    if (changed) this.refusals = 0;
    else if (bound.action.offScreen) this.futile.set(move, 'read');
    else if (!ok) this.futile.set(move, 'failed');
    else this.futile.set(move, bound.action.effect === 'read' ? 'read' : sent.length > 0 ? 'sent' : 'idle');
    this.waited = 0;
    this.moves = [...this.moves.slice(-LONGEST_CYCLE * ROUNDS_TO_STOP), move];
  }

  stepped(step: Step): void {
    this.failedSteps = step.results.some((result) => result.ok) ? 0 : this.failedSteps + 1;
    if (this.failedSteps >= MAX_FAILED_STEPS) {
      const fault = step.results.length > 0 ? 'had no call that worked' : 'had no usable reply from the model';
      throw stuck(`${MAX_FAILED_STEPS} steps in a row ${fault}.`);
    }
    const rounds = roundsAtEnd(this.moves);
    if (rounds >= ROUNDS_TO_STOP) throw stuck('The agent went round in a cycle of the same calls on the same screens.');
    if (rounds >= ROUNDS_TO_WARN) step.advice.push(message('errors/cycle'));
  }

  private forget(applies: (kind: string) => boolean): void {
    for (const [move, kind] of this.futile) if (applies(kind)) this.futile.delete(move);
  }
}
