import type { BoundCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import type { Extension } from '../../agent/extension.ts';
import { RunOver } from '../../agent/run-over.ts';
import type { Action } from '../../core/action.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { type Control, isControl, type Screen } from '../../core/screen.ts';
import { fold } from '../../util/text.ts';
import { purposeOf, subjectOf } from '../play/call-kind.ts';
import { findTargets } from '../play/find-target.ts';
import { isSameRecord, type Subject } from './same-record.ts';

/** What is known of the line that an agent stands in for. */
export interface Job extends Subject {
  /** As it is printed. */
  call: string;
  /** `set` is a box to tick or a section to open, and `read` the function `text`. */
  does: Action['does'] | 'set' | 'read';
  /** What it types or chooses. */
  text: string | undefined;
  /** The script says what this line sends. */
  sends: boolean;
  /** The script says what each line sends, and this one sent nothing. */
  isOnlyAStep: boolean;
  /** Its control was there, but something was in the way. */
  wasBlocked: boolean;
  isNamedLater(control: Control): boolean;
}

/** How the script goes on: with its line `again`, with it on the control that was `picked`, or after it. */
export type Way = { how: 'again' } | { how: 'picked'; control: Control; screen: Screen } | { how: 'after' };

export class HandBack extends RunOver {
  readonly way: Way;

  constructor(way: Way) {
    super({ status: 'stopped', cause: 'script', answer: 'The script goes on.' });
    this.way = way;
  }
}

const textOf = ({ args }: BoundCall): string => fold(String(args.text ?? args.option ?? args.name ?? ''));

/** Keeps an agent to the work of one line of a script, and stops it as soon as the script can go on. */
export class StandIn implements Extension {
  /** The agent's calls that worked, and that did more than look. */
  readonly made: CallResult[] = [];
  private way: Way | undefined;
  private readonly job: Job;

  constructor(job: Job) {
    this.job = job;
  }

  guard(call: BoundCall, screen: Screen): void {
    const { job } = this;
    const { does, effect, ends } = call.action;
    this.stepped();
    if (effect === 'read' || ends) return;
    const beyond = new ActionError(message('errors/replay/beyond-line', { call: job.call }));
    const control = subjectOf(call, screen);
    if (does === undefined || does === 'edit-text') throw beyond;
    if (control && job.isNamedLater(control)) {
      // The agent has gone on to the script's next line, so this one is behind it.
      const wasBrought = this.made.length > 0 && this.isNew(control);
      if (job.does === 'activate' && !job.sends && (wasBrought || job.isOnlyAStep))
        throw new HandBack({ how: 'after' });
      throw beyond;
    }
    const isSearch = purposeOf(control, screen) === 'search';
    if (effect === 'change' && !isSearch && !isSameRecord(control, screen, job))
      throw new ActionError(message('errors/replay/other-record', { record: job.key }));
    const fills = does === 'enter-text' || does === 'choose';
    const isOwnText = fills && textOf(call) === fold(job.text ?? '\0');
    const isBox = job.does === 'set' && does === 'activate' && control?.role === job.reference?.role;
    // The script makes such a call itself, with its value exactly as it has it.
    if (control && ((isOwnText && does === job.does) || isBox)) throw new HandBack({ how: 'picked', control, screen });
    if (fills && !isOwnText && !(isSearch && job.values.map(fold).includes(textOf(call)))) throw beyond;
  }

  called(result: CallResult): void {
    const { ok, bound, after } = result;
    if (!bound || !after || bound.action.effect === 'read') return;
    const hasSent =
      result.sent.some(({ isBeacon }) => !isBeacon) &&
      purposeOf(subjectOf(bound, result.screen), result.screen) === 'work';
    // Whatever came of a send, it must not be made again.
    if (!ok && !hasSent) return;
    this.made.push(result);
    const { reference, wasBlocked } = this.job;
    const isBack =
      reference && findTargets(after, reference).length === 1 && findTargets(result.screen, reference).length === 0;
    const hasCleared = result.screen.front !== undefined && after.front === undefined;
    if ((isBack || (wasBlocked && result.changed)) && (!hasSent || hasCleared)) this.way = { how: 'again' };
    else if (this.hasDoneLine(result, bound, after, hasSent)) this.way = { how: 'after' };
  }

  stepped(): void {
    if (this.way) throw new HandBack(this.way);
  }

  private isNew({ role, name }: Control): boolean {
    return !this.job.page.nodes.some((node) => node.role === role && node.name === name);
  }

  private hasDoneLine({ navigated, screen }: CallResult, call: BoundCall, after: Screen, hasSent: boolean): boolean {
    const { does, text, sends, reference, isNamedLater } = this.job;
    const control = subjectOf(call, screen);
    if (does === 'read' || does === 'set') return false;
    if (text !== undefined) return textOf(call) === fold(text) || fold(control?.name ?? '') === fold(text);
    if (hasSent || sends) return hasSent;
    const brought = after.nodes.filter(isControl).filter((one) => this.isNew(one));
    if (brought.some(isNamedLater)) return true;
    return call.action.does === does && (navigated ? control?.role === reference?.role : brought.length === 0);
  }
}
