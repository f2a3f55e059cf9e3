import type { CallResult } from '../../agent/call-result.ts';
import { maySend } from '../../agent/may-send.ts';
import type { Interaction } from '../../core/action.ts';
import { buttonAfter } from '../../core/find-control.ts';
import { isSearch } from '../../core/is-search.ts';
import { escapeTags, type Message, message } from '../../core/message.ts';
import { labelOf } from '../../core/print-screen.ts';
import type { Sent } from '../../core/request.ts';
import { looksSameSite } from '../../core/same-site.ts';
import { type Control, hasState, type Screen } from '../../core/screen.ts';
import { fold, shorten } from '../../util/text.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';

const FILLING: (Interaction | undefined)[] = ['enter-text', 'edit-text', 'choose', 'attach-file'];
const TELEMETRY = /\/(analytics|track(ing)?|collect|telemetry|metrics|stats|beacon|rum|log|ping)(\.\w+)?(\/|$)/i;
const FORBIDDEN = /\b(?:do not|don['’]t|never|without) ([^.,;]+)/gi;
/** A counter or a hint changes with the typing too, but it is not as many nodes. */
const FILTERED_NODES = 3;

/** Whether the page did something with the text as it came, as a filter or a list of suggestions does. */
function actedAtOnce(before: Screen, after: Screen): boolean {
  const namesOf = ({ nodes }: Screen) => nodes.filter(({ ambient }) => !ambient).map(({ name }) => name);
  const [old, now] = [namesOf(before), namesOf(after)];
  // Another part of the page is in view, so the two cannot be compared.
  if (before.above !== after.above) return false;
  return old.length !== now.length || now.filter((name, at) => name !== old[at]).length >= FILTERED_NODES;
}

/** Whether the task says to leave the form unsent, in general or by its button's name. */
function forbidsSending(task: string, button = ''): boolean {
  const [verb = ''] = fold(button).split(' ');
  const forbidden = [...task.matchAll(FORBIDDEN)].map(([, what = '']) => fold(what));
  return forbidden.some((what) => /\b(submit|send|sav(e|ing))/.test(what) || (verb !== '' && what.includes(verb)));
}

/** Whether a field is in a form that is to be sent. Its button may be out of view. */
function awaitsSending(field: Control, screen: Screen, task: string): boolean {
  const button = buttonAfter(field, screen);
  if (forbidsSending(task, button?.name)) return false;
  return button ? !isSearch(button) : Boolean(field.submits && screen.below);
}

const pageOf = ({ location }: Screen): string => location.replace(/#(?![/!]).*/s, '');

const holds = ({ fields }: Sent, text: string): boolean => fields.some(([, value]) => value.trim() === text);

/** Whether a call only went to another page, by an address or a link. Such a link may be a send, but not of a form. */
function onlyLeaves({ bound, screen, after = screen, sent }: CallResult): boolean {
  const goes = bound?.action.effect === 'leave' || bound?.targets.get('id')?.role === 'link';
  return goes && pageOf(after) !== pageOf(screen) && sent.every(({ method, isForm }) => method === 'GET' && !isForm);
}

interface Filled {
  label: string;
  text: string;
  page: string;
  /** Whether the agent has since gone on to another page. */
  isLeft: boolean;
}

/** The calls' sends and the fields filled since, and what of that speaks against `done`. */
class Trail {
  private readonly typed: string[] = [];
  private lastSends: Sent[] = [];
  private unsent: Filled[] = [];

  add(result: CallResult, task: string): void {
    const { bound, screen, after = screen, ok } = result;
    if (typeof bound?.args.text === 'string' && bound.args.text.trim()) this.typed.push(bound.args.text.trim());
    const sends = this.tellingSends(result);
    if (sends.length > 0) this.lastSends = sends;
    if (onlyLeaves(result)) {
      for (const filled of this.unsent) filled.isLeft = true;
      return;
    }
    if (sends.length > 0) this.settle(screen, sends);
    if (!ok || !bound || sends.length > 0) return;
    const field = bound.targets.get('id');
    if (FILLING.includes(bound.action.does) && !String(bound.args.text).endsWith('\n')) {
      const waits = field && bound.args.text !== '' && !isSearch(field) && awaitsSending(field, screen, task);
      if (!waits || result.navigated || actedAtOnce(screen, after)) return;
      const text = String(bound.args.text ?? bound.args.option ?? '').trim();
      this.unsent.push({ label: labelOf(field), text, page: pageOf(screen), isLeft: false });
    } else if (maySend(bound) && !(field?.role === 'link' && result.navigated)) {
      // A script may take a form with no request, unless the page has turned it down.
      if (!after.nodes.some((node) => hasState(node, 'invalid'))) this.settle(screen, []);
    }
  }

  get objection(): Message | undefined {
    if (this.unsent.length > 0) {
      const pages = this.unsent.flatMap(({ page, isLeft }) => (isLeft ? escapeTags(shorten(page, 200)) : []));
      const fields = this.unsent.map(({ label }) => label);
      return message('errors/review/unsent', { fields: [...new Set(fields)], pages: [...new Set(pages)] });
    }
    // A search may answer 404 when it finds nothing.
    const hasFailed = ({ method, status }: Sent) => status === null || status >= (method === 'GET' ? 500 : 400);
    const last = this.lastSends.at(-1);
    if (!last || !this.lastSends.every(hasFailed)) return undefined;
    const url = escapeTags(shorten(last.url, 200));
    return message('errors/review/send-failed', { method: last.method, url, status: last.status ?? undefined });
  }

  /** A form was sent. That saves nothing on a page that was left, unless the send carries its text, as a wizard's does. */
  private settle(screen: Screen, sends: Sent[]): void {
    const own = this.unsent.flatMap(({ text, isLeft }) => (isLeft ? [] : text));
    const isCarried = (text: string) => !own.includes(text) && sends.some((one) => holds(one, text));
    this.unsent = this.unsent.filter(({ text, page, isLeft }) => isLeft && page !== pageOf(screen) && !isCarried(text));
  }

  /** Those of a call's sends that do its work, and are not the page's reports on its visitor. */
  private tellingSends({ sent, screen, navigated }: CallResult): Sent[] {
    const isReport = ({ isBeacon, url }: Sent) => isBeacon || TELEMETRY.test(URL.parse(url)?.pathname ?? '');
    // A page that moves on does not wait for its answers.
    const asked = sent.filter((one) => one.isForm || !(isReport(one) || (navigated && one.status === null)));
    const holdsTyped = (one: Sent) => this.typed.some((text) => holds(one, text));
    const surely = asked.filter((one) => one.isForm || one.method !== 'POST' || holdsTyped(one));
    return surely.length > 0 ? surely.slice(-1) : asked.filter(({ url }) => looksSameSite(url, screen.location));
  }
}

/** Sends a claim of success back, once, if the last send failed or a filled form was never sent. */
export const contradiction: ExtensionDefinition = {
  create({ run, operator }) {
    if (!run || !operator.traits.has('watchSends')) return undefined;
    const trail = new Trail();
    let hasObjected = false;
    return {
      called: (result) => trail.add(result, run.task),
      review(claim) {
        const objection = claim.status === 'done' && !hasObjected ? trail.objection : undefined;
        hasObjected ||= objection !== undefined;
        return objection ?? claim;
      },
    };
  },
};
