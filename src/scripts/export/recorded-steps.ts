import type { Call } from '../../core/call.ts';
import type { EventOf, RunEvent, Target } from '../../core/events.ts';
import { controlById } from '../../core/find-control.ts';
import { parseCalls } from '../../core/parse-calls.ts';
import { looksSameSite } from '../../core/same-site.ts';
import { type Control, NO_SCREEN, type Screen } from '../../core/screen.ts';
import { type RecordedCall, recordedCalls } from '../../runs/recorded-calls.ts';
import { partsOf } from '../page/address-kind.ts';
import { parseScreen } from '../page/parse-screen.ts';
import { type Purpose, purposeOf } from '../play/call-kind.ts';
import { isRedirect } from '../play/send-checks.ts';

export type RecordedSend = NonNullable<EventOf<'called'>['sent']>[number];

/** A call of a journal, with what was seen around it. */
export interface Step extends RecordedCall {
  parsed: Call;
  target: Target | undefined;
  /** The last screen before it. It has no nodes if a call has left that page since. */
  before: Screen;
  /** No other call came between that screen and this one. */
  isFresh: boolean;
  /** Its target on that screen. */
  control: Control | undefined;
  /** The screens that it left, until the next call that did more than wait. */
  afters: Screen[];
  /** Where it had led by then. */
  arrival: string;
  sends: RecordedSend[];
  purpose: Purpose;
}

const ONLY_WAITS = /^(wait|read|inspect|done|fail|remember|tabs|expect|text|screenshot|console|requests?)\(/;

const parsed = new WeakMap<RunEvent, Screen>();

export function screenOf(event: EventOf<'observed'>): Screen {
  const screen = parsed.get(event) ?? parseScreen(event.screen, event.location);
  parsed.set(event, screen);
  return screen;
}

export const fills = ({ parsed: { name } }: Step): boolean => /^(type|type_secret|write|select|upload)$/.test(name);

export function stepsOf(events: readonly RunEvent[]): Step[] {
  const steps: Step[] = [];
  const calls = new Map(recordedCalls(events).flatMap((call) => (call.calling ? [[call.index, call]] : [])));
  // Only the result knows of an answer that came after its call had ended.
  const answered = events.findLast((event) => event.type === 'ended')?.result.evidence?.sent ?? [];
  const withStatus = (send: RecordedSend, step: number): RecordedSend => ({
    ...send,
    status: send.status ?? answered.findLast((one) => one.url === send.url && one.step <= step)?.status ?? null,
  });
  let [before, isFresh] = [NO_SCREEN, false];
  let open: Step | undefined;
  for (const [index, event] of events.entries()) {
    if (event.type === 'observed') {
      [before, isFresh] = [screenOf(event), true];
      open?.afters.push(before);
      if (open) open.arrival = event.location;
    }
    const recorded = calls.get(index);
    const [call] = recorded ? parseCalls(recorded.call) : [];
    if (!recorded || !call) continue;
    const [target] = recorded.calling?.targets ?? [];
    const control = controlById(before, target?.id);
    const sends = (recorded.called?.sent ?? []).map((send) => withStatus(send, recorded.step));
    const arrival = recorded.called?.movedTo ?? before.location;
    const subject = control ?? target ?? (call.name === 'press' ? steps.at(-1)?.control : undefined);
    const purpose = purposeOf(subject, before);
    const step = { ...recorded, parsed: call, target, before, isFresh, control, afters: [], arrival, sends, purpose };
    steps.push(step);
    if (ONLY_WAITS.test(recorded.call)) open?.sends.push(...step.sends.splice(0));
    else [open, isFresh] = [step, false];
    if (recorded.called?.movedTo) before = { ...NO_SCREEN, location: arrival };
  }
  return steps;
}

export const hasFailed = ({ status }: RecordedSend): boolean => status !== null && status >= 400;

/** The request by which a call did its work, as far as a journal tells that from a page's other requests. */
export function mainSendOf({ sends, before, arrival, target, parsed: { name, args, keywords }, purpose }: Step) {
  // What a page sends while a text grows need not be sent for that text as a whole.
  const isTyping =
    /^(type|type_secret|write)$/.test(name) && !String(keywords.text ?? args[name === 'write' ? 0 : 1]).endsWith('\n');
  if (purpose === 'search' || isTyping || /^(scroll|hover|find|navigate|open_tab|back)$/.test(name)) return undefined;
  const ours = sends.filter(({ url }) => looksSameSite(url, before.location) || looksSameSite(url, arrival));
  const isLeaving = target?.role === 'link' && arrival !== before.location;
  const isPage = ({ method, url, status }: RecordedSend) => isRedirect(status) || method === 'GET' || url === arrival;
  const sound = ours.filter((send) => send.status !== null && !hasFailed(send));
  const isNearby = ({ url }: RecordedSend) => partsOf(url)[1] === partsOf(before.location)[1];
  // A page may do its work by script, and then send a form elsewhere only to be redirected.
  const page = sound.findLast(isPage);
  const weighty =
    (page && !isNearby(page) ? (sound.find(isNearby) ?? page) : page) ??
    sound.findLast(({ method }) => method !== 'POST');
  return weighty ?? (isLeaving ? undefined : (sound.find(({ status }) => status !== 204) ?? sound[0] ?? ours.at(-1)));
}
