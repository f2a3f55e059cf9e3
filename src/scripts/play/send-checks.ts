import { setTimeout as sleep } from 'node:timers/promises';
import type { BoundCall } from '../../agent/bind-call.ts';
import type { CallResult } from '../../agent/call-result.ts';
import { maySend } from '../../agent/may-send.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { looksSameSite } from '../../core/same-site.ts';
import type { Screen } from '../../core/screen.ts';
import type { HostedRun } from '../../extensions/common/extension-host.ts';
import { linesSaying } from '../../extensions/common/page/wording.ts';
import { isOfKind, isRequestOfKind, kindOf, pathOf } from '../page/address-kind.ts';
import { asksToSignIn, isSignInAddress, saysSignOut } from '../page/sign-in-page.ts';
import { troubleOn } from '../page/trouble.ts';
import { type Purpose, purposeOf, subjectOf, submits } from './call-kind.ts';

/** As long as a page may take to load. */
const ANSWER_MS = 30_000;
const POLL_MS = 50;
/** The answer broke off, so what it said is not known. */
const CUT_OFF = /CONNECTION|EMPTY_RESPONSE|INCOMPLETE|LENGTH_MISMATCH|PROTOCOL_ERROR/;

export type Send = HostedRun['evidence']['sends'][number]['sent'];

/** The arguments of `expect_sent`. */
export interface Expectation {
  request: string;
  status?: number | undefined;
  page?: string | undefined;
}

/** A sign that a call has not worked, which the script may yet show that it expected. */
interface Doubt {
  kind: 'sign-in' | 'invalid' | 'refusal' | 'error-page';
  text: string;
  call: string;
  before: Screen;
}

export const describeSend = ({ method, url }: Pick<Send, 'method' | 'url'>): string => `${method} ${pathOf(url)}`;

export const isRedirect = (status: number | null): boolean => status !== null && status >= 300 && status < 400;

/** The answer came from whatever keeps strangers out, so the app never got the request. */
export const wasTurnedAway = (send: Send): boolean =>
  send.status === 401 || (isSignInAddress(send.location) && !isSignInAddress(send.url) && !saysSignOut(send.url));

const told = ({ says }: CallResult, effect: string) => says.find(({ prompt }) => prompt === `effects/${effect}`)?.vars;

/** The notices that a call brought up and that have gone again. */
export const passedNotices = (result: CallResult): string[] => (told(result, 'passed')?.notices ?? []) as string[];

/** A button may also do its work by GET. Only a fault of the site's own server counts, as pages ask for much that is not there. */
function failedReading(result: CallResult): (Pick<Send, 'method' | 'url'> & { status?: number }) | undefined {
  const requests = (told(result, 'browser/requests-failed')?.requests ?? []) as (Send & { earlier: boolean })[];
  const isOwn = ({ url, earlier }: (typeof requests)[number]) => !earlier && looksSameSite(url, result.screen.location);
  const failed = requests.find((one) => isOwn(one) && one.method === 'GET' && (one.status ?? 0) >= 500);
  return failed && { ...failed, status: failed.status ?? undefined };
}

/** Holds each call of a script to what it sent and to where it arrived. */
export class SendChecks {
  /** What the calls of each step were for. */
  readonly purposes = new Map<number, Purpose>();
  /** The requests that `may_fail` has named. */
  readonly mayFail: string[] = [];
  private doubt: Doubt | undefined;
  private readonly checked = new WeakSet<Send>();
  /** The sends that an `expect_sent` may still mean. */
  private unclaimed: Send[] = [];
  private readonly kindsMet = new Set<string>();
  private readonly run: HostedRun;

  constructor(run: HostedRun) {
    this.run = run;
    for (const { sent } of run.evidence.sends) this.checked.add(sent);
  }

  get isInDoubt(): boolean {
    return this.doubt !== undefined;
  }

  /** Whether a call has sent something that was neither a search nor a sign-in. */
  get hasSent(): boolean {
    return this.run.evidence.sends.some(({ step, sent }) => !sent.isBeacon && this.purposes.get(step) === 'work');
  }

  /** Throws if the script's last call is in doubt, unless this one deals with that. */
  allow(call: BoundCall, screen: Screen): void {
    const { does, effect, ends, name } = call.action;
    if (effect === 'read' && !ends && does) return;
    const isField = does === 'enter-text' && purposeOf(subjectOf(call, screen), screen) !== 'search';
    const leaves = this.doubt?.kind === 'error-page' && does !== undefined;
    if ((isField && this.doubt?.kind === 'sign-in') || leaves || name === 'fail') this.doubt = undefined;
    this.raiseDoubt();
  }

  /** Runs as any call begins, the script's or an agent's. */
  begin(call: BoundCall, screen: Screen): void {
    const { steps } = this.run.meter;
    const { effect, offScreen } = call.action;
    const purpose = offScreen ? 'work' : purposeOf(subjectOf(call, screen), screen);
    // What is sent during a wait was started by the call before it.
    const earlier = this.purposes.get(effect === 'read' ? steps - 1 : steps);
    this.purposes.set(steps, earlier === 'work' || (earlier && effect === 'read') ? earlier : purpose);
    this.kindsMet.add(kindOf(screen.location));
    if (submits(call, screen)) this.unclaimed = [];
  }

  /** What the last call sent only closed a dialog, and is no part of the job. */
  excuse(): void {
    this.purposes.set(this.run.meter.steps, 'aside');
    for (const send of this.unchecked()) this.checked.add(send);
  }

  /** Runs after each call that worked. `own` are the texts that the script has typed. */
  async judge(result: CallResult, own: readonly string[]): Promise<void> {
    const { bound, screen: before, call } = result;
    if (!bound || bound.action.offScreen) return;
    const subject = subjectOf(bound, before);
    const purpose = purposeOf(subject, before);
    const sends = await this.checkAnswers(result, purpose);
    const status = told(result, 'browser/http-status')?.status;
    if (status && sends.length > 0) throw new ActionError(message('errors/replay/error-page', { call, status }));
    if (status) this.doubt = { kind: 'error-page', text: String(status), call, before };
    const isSubmission = submits(bound, before) && (subject?.submits || bound.action.does !== 'activate');
    if (status || result.ending || purpose === 'search' || purpose === 'sign-out') return;
    const failed = sends.length === 0 && subject?.role === 'button' && !result.navigated && failedReading(result);
    if (failed && !this.isExcused(failed))
      throw new ActionError(
        message('errors/replay/send-failed', { request: describeSend(failed), status: failed.status }),
      );
    const refused = told(result, 'browser/form-refused');
    if (refused) this.doubt = { kind: 'invalid', text: String(refused.field), call, before };
    if (refused || (sends.length === 0 && !isSubmission)) return;
    const after = await this.run.operator.current(this.run.signal);
    const isElsewhere = !this.kindsMet.has(kindOf(after.location)) && sends.some((one) => isRedirect(one.status));
    const trouble = troubleOn(after, before, {
      hasSent: sends.length > 0,
      isElsewhere,
      own,
      passed: passedNotices(result),
    });
    if (trouble) this.doubt = { ...trouble, call, before };
  }

  /** The script has found what it looked for. If that came with the doubt, then the script expected this. */
  sawText(text: string, own: readonly string[]): void {
    const { doubt } = this;
    const isOwn = own.some((one) => one.toLowerCase() === text.toLowerCase());
    if (doubt && !isOwn && linesSaying(doubt.before, text).length === 0) this.doubt = undefined;
  }

  sawControl(wasThere: (screen: Screen) => boolean): void {
    if (this.doubt && !wasThere(this.doubt.before)) this.doubt = undefined;
  }

  raiseDoubt(): void {
    if (!this.doubt) return;
    const { kind, text, call } = this.doubt;
    this.doubt = undefined;
    if (kind === 'error-page')
      throw new ActionError(message('errors/replay/error-page', { call, status: Number(text) }));
    if (kind === 'sign-in') throw new ActionError(message('errors/replay/signed-out', { call }));
    throw new ActionError(message('errors/replay/not-taken', { call, text, isField: kind === 'invalid' }));
  }

  /** Waits until a request of this kind has been answered as in the recording, and its page is there. */
  async expect({ request, status, page }: Expectation, deadline: number): Promise<void> {
    const { operator, signal } = this.run;
    const isMeant = (send: Send) => isRequestOfKind(send, request);
    const find = () => [...this.unclaimed, ...this.unchecked()].findLast(isMeant);
    if (!find()) this.raiseDoubt();
    await this.until(find, deadline);
    const send = find();
    if (!send)
      throw new ActionError(message('errors/replay/not-sent', { request, others: this.unclaimed.map(describeSend) }));
    this.checked.add(send);
    this.unclaimed = this.unclaimed.filter((one) => one !== send);
    await this.checkAnswer(send);
    const isThere = ({ location }: Screen) => page === undefined || isOfKind(location, page);
    let screen = await operator.current(signal);
    const isAsRecorded = status === undefined || isRedirect(status) === isRedirect(send.status);
    while (isAsRecorded && !isThere(screen) && !this.doubt && performance.now() < deadline) {
      await sleep(POLL_MS, undefined, { signal });
      screen = await operator.look(signal);
    }
    if (isAsRecorded && isThere(screen)) return;
    this.raiseDoubt();
    const facts = { request, status: send.status, usual: isAsRecorded ? undefined : status, page };
    throw new ActionError(message('errors/replay/elsewhere', { ...facts, address: pathOf(screen.location) }));
  }

  private isExcused(request: Pick<Send, 'method' | 'url'>): boolean {
    return this.mayFail.some((kind) => isRequestOfKind(request, kind));
  }

  private unchecked(): Send[] {
    return this.run.evidence.sends.flatMap(({ sent }) => (this.checked.has(sent) || sent.isBeacon ? [] : sent));
  }

  /** Gives the sends that were the call's own work, once all of them have succeeded. */
  private async checkAnswers({ bound, screen, navigated }: CallResult, purpose: Purpose): Promise<Send[]> {
    const fresh = this.unchecked();
    for (const send of fresh) this.checked.add(send);
    this.unclaimed.push(...fresh);
    const counted = fresh.filter((send) => !this.isExcused(send));
    const ours = counted.filter(({ url, isForm }) => isForm || looksSameSite(url, screen.location));
    const isLeaving = navigated && (bound?.targets.get('id')?.role === 'link' || bound?.action.effect === 'leave');
    // Beside a site's own request, or on the way to another page, one to another site only counts visitors.
    const sends = ours.length > 0 || isLeaving || !bound || !maySend(bound) ? ours : counted;
    const isAside = (send: Send) =>
      !send.isForm && (isLeaving || purpose === 'search' || sends.some(({ isForm }) => isForm));
    const waitsFor = sends.filter(({ status, failure }) => status === null && !failure);
    for (const send of sends) {
      // A page drops what it no longer needs, such as suggestions for a text that has since grown.
      const isDropped = send.failure === 'canceled' && bound?.action.does === 'enter-text' && !maySend(bound);
      if (send.status === null && (isAside(send) || isDropped)) continue;
      await this.checkAnswer(send, purpose);
    }
    if (waitsFor.length > 0) await this.run.operator.look(this.run.signal);
    return sends.filter((send) => !isAside(send));
  }

  private async checkAnswer(send: Send, purpose?: Purpose): Promise<void> {
    await this.until(() => send.status !== null || send.failure, performance.now() + ANSWER_MS);
    const request = describeSend(send);
    // Where a page follows, the script may go on to sign in.
    const isSignedOut = send.status === 401 || (!send.isForm && wasTurnedAway(send));
    if (isSignedOut && purpose === 'work')
      throw new ActionError(message('errors/replay/signed-out', { call: request }));
    const isCut = CUT_OFF.test(send.failure ?? '');
    if (send.status !== null && send.status < 400 && !isCut) return;
    const isAsked = asksToSignIn(await this.run.operator.current(this.run.signal)) && purpose === 'work';
    if (isAsked && send.status === 403) throw new ActionError(message('errors/replay/signed-out', { call: request }));
    throw new ActionError(
      message('errors/replay/send-failed', { request, status: isCut ? undefined : (send.status ?? undefined) }),
    );
  }

  private async until(holds: () => unknown, deadline: number): Promise<void> {
    while (!holds() && performance.now() < deadline) await sleep(POLL_MS, undefined, { signal: this.run.signal });
  }
}
