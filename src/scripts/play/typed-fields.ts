import type { BoundCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import { unlessActionError } from '../../agent/observer.ts';
import type { RunContext } from '../../agent/run-context.ts';
import { compareTyped } from '../../core/compare-typed.ts';
import { ActionError } from '../../core/errors.ts';
import { controlById } from '../../core/find-control.ts';
import { message } from '../../core/message.ts';
import { labelOf } from '../../core/print-screen.ts';
import { type Control, hasState, type Screen } from '../../core/screen.ts';
import { linesSaying } from '../../extensions/common/page/wording.ts';
import { shorten } from '../../util/text.ts';
import { hasWords, holdsValue } from '../page/records.ts';
import { purposeOf, subjectOf, submits } from './call-kind.ts';

const MAX_SHOWN = 200;
const MAX_TYPED = 200;

interface Entry {
  field: Control;
  /** What it held once the script had filled it. */
  held: string;
}

const changed = (field: Control, held: string, now: string, isSent = false): ActionError =>
  new ActionError(
    message('errors/replay/field-changed', {
      field: labelOf(field),
      typed: shorten(held, MAX_SHOWN),
      value: shorten(now, MAX_SHOWN),
      isSent,
    }),
  );

const differs = (held: string, now: string): boolean => compareTyped(held, now) === 'different';

/** Sees that the fields which a script has filled still hold its values when it hands them in. */
export class TypedFields {
  /** The latest texts that the script has typed. */
  readonly texts: string[] = [];
  private readonly entries = new Map<number, Entry>();
  private readonly run: RunContext;
  private readonly isGiven: (text: string) => boolean;

  /** `isGiven` tells a value with which nobody has seen the script work. */
  constructor(run: RunContext, isGiven: (text: string) => boolean) {
    this.run = run;
    this.isGiven = isGiven;
  }

  /** A page may change a field as the focus leaves it, which a click does only when it is too late. So that comes first. */
  async check(call: BoundCall, screen: Screen): Promise<void> {
    const subject = subjectOf(call, screen);
    const others = [...this.entries.values()].filter(({ field }) => field.id !== subject?.id);
    const isRetyped = call.action.does === 'enter-text';
    const entries = isRetyped ? others : [...this.entries.values()];
    if (entries.length === 0 || !submits(call, screen) || purposeOf(subject, screen) === 'search') return;
    const { operator, signal } = this.run;
    const mayHaveFocus = ({ field }: Entry) => hasState(controlById(screen, field.id) ?? field, 'focused');
    const isToolbar = !subject?.submits && others.some((one) => mayHaveFocus(one) && hasState(one.field, 'multiline'));
    if (subject && subject.role !== 'link' && !isToolbar && others.some(mayHaveFocus))
      await operator.focus(subject.id, signal);
    for (const { field, held } of entries) {
      const now = await this.valueOf(field);
      if (now === undefined || !differs(held, now)) continue;
      // A list of tags empties its field, and shows the text beside it.
      if (!now && linesSaying(await operator.current(signal), operator.redact(held)).length > 0) continue;
      throw changed(field, held, now);
    }
  }

  /** Runs after each call that worked. */
  async note(result: CallResult): Promise<void> {
    const { bound, screen, navigated } = result;
    if (!bound || bound.action.effect === 'read') return;
    const { does } = bound.action;
    const subject = subjectOf(bound, screen);
    const text = does === 'enter-text' && typeof bound.args.text === 'string' ? bound.args.text : undefined;
    if (text?.trim()) this.texts.splice(0, this.texts.push(text.trim()) - MAX_TYPED);
    if (subject && text?.endsWith('\n') && !bound.args.append) this.checkSent(subject, text.trim(), result);
    const hasSent = result.sent.some(({ isBeacon }) => !isBeacon);
    if (navigated || (hasSent && submits(bound, screen))) return this.entries.clear();
    if (text?.endsWith('\n')) {
      if (subject && purposeOf(subject, screen) !== 'search') await this.checkCompleted(subject, text.trim());
      return void this.entries.delete(subject?.id ?? 0);
    }
    if (does === 'enter-text' || does === 'edit-text' || does === 'choose') {
      if (subject && !hasState(subject, 'password') && purposeOf(subject, screen) !== 'search')
        await this.keep(subject);
      return;
    }
    // A suggestion, a key or a button is meant to change a field. A box to tick, or another field, is not.
    const isIdle = subject?.editable ? does === 'activate' : /^(checkbox|radio|switch)$/.test(subject?.role ?? '');
    if (isIdle || /^(shift\+)?tab$/i.test(String(bound.args.keys))) return;
    for (const { field, held } of [...this.entries.values()]) {
      if (/enter|down|up/i.test(String(bound.args.keys))) await this.checkCompleted(field, held);
      await this.keep(field);
    }
  }

  /** A key takes whichever suggestion comes first, and for "Ann Lee" that may be "Ann Leeson". */
  private async checkCompleted(field: Control, typed: string): Promise<void> {
    if (!this.isGiven(typed) || hasState(field, 'multiline')) return;
    const now = await this.valueOf(field);
    if (now && differs(typed, now) && hasWords(now, typed) && !holdsValue(now, typed, true))
      throw changed(field, typed, now);
  }

  /** Enter changes a field and sends its form in one go, so only the request can tell. */
  private checkSent(field: Control, typed: string, { sent, screen }: CallResult): void {
    if (!typed || hasState(field, 'password') || purposeOf(field, screen) === 'search') return;
    const values = sent.flatMap(({ fields }) => fields.map(([, value]) => value));
    if (values.some((value) => value.includes(typed) || !differs(typed, value))) return;
    const cut = values.find((value) => value.length * 3 > typed.length && typed.startsWith(value));
    if (cut) throw changed(field, typed, cut, true);
  }

  private async keep(field: Control): Promise<void> {
    const held = await this.valueOf(field);
    if (held) this.entries.set(field.id, { field: { ...field, states: [...(field.states ?? []), 'focused'] }, held });
    else this.entries.delete(field.id);
  }

  /** Undefined if the field is gone. */
  private async valueOf({ id, editable }: Control): Promise<string | undefined> {
    const { operator, signal } = this.run;
    const exact = editable ? await operator.exactText(id, signal).catch(unlessActionError) : undefined;
    if (exact !== undefined) return exact;
    const shown = controlById(await operator.current(signal), id);
    return shown && (shown.value ?? '');
  }
}
