import type { CallResult } from '../../agent/call-result.ts';
import type { Operator } from '../../agent/operator.ts';
import { type Action, defineAction } from '../../core/action.ts';
import type { Body, ConsoleEntry, Debugger, LoggedRequest } from '../../core/debugger.ts';
import { ActionError } from '../../core/errors.ts';
import { message } from '../../core/message.ts';
import { quote } from '../../core/print-screen.ts';
import { fold, shorten } from '../../util/text.ts';
import { CALLS } from './calls.ts';
import { hideCredentials, hideHeader } from './hide-credentials.ts';

const ENTRIES_SHOWN = 30;
const MAX_MESSAGE = 600;
const MAX_ADDRESS = 200;
const PART_LENGTH = 4000;
/** Every request has these, and they explain no fault. */
const USUAL_HEADER =
  /^(sec-|user-agent|accept|referer|origin|upgrade-insecure|date|connection|keep-alive|server|vary|etag|content-length|transfer-encoding)/i;

type Redact = Operator['redact'];

// Text is redacted before it is searched or cut: a search would tell a secret letter by letter, and half of one is not found.
const safe = (text: string, redact: Redact): string => hideCredentials(redact(text));

const viewOfEntry = ({ level, text, source }: ConsoleEntry, redact: Redact) => ({
  level,
  text: quote(shorten(safe(text, redact), MAX_MESSAGE)),
  source: source && shorten(safe(source, redact), MAX_ADDRESS),
});

const viewOfRequest = ({ number, method, url, status, failure }: LoggedRequest, redact: Redact) => ({
  number,
  method,
  url: shorten(safe(url, redact), MAX_ADDRESS),
  status,
  failure,
});

const hasFailed = ({ status = 0, failure }: LoggedRequest): boolean => status >= 400 || failure !== undefined;

function newest<View extends object>(views: View[], text: string | undefined) {
  const fitting = views.filter((view) => fold(Object.values(view).join(' ')).includes(fold(text ?? '')));
  return { shown: fitting.slice(-ENTRIES_SHOWN), earlier: Math.max(0, fitting.length - ENTRIES_SHOWN), text };
}

const headersOf = (headers: Record<string, string>, redact: Redact): string[] =>
  Object.entries(headers)
    .filter(([name]) => !USUAL_HEADER.test(name))
    .map(([name, value]) => `${name}: ${shorten(hideHeader(name, redact(value)).replaceAll('\n', ', '), MAX_ADDRESS)}`);

function partOf(body: Body | undefined, part: number, redact: Redact) {
  if (!body || 'missing' in body) return body && { missing: body.missing, text: '', parts: 1 };
  const text = safe(body.text, redact);
  const piece = text.slice((part - 1) * PART_LENGTH, part * PART_LENGTH);
  return { text: piece && quote(piece), parts: Math.max(1, Math.ceil(text.length / PART_LENGTH)) };
}

export function logCalls(page: Debugger, redact: Redact): Action[] {
  const reporting = { effect: 'read', does: 'report', offScreen: true } as const;
  return [
    defineAction({
      ...CALLS.console,
      ...reporting,
      async run({ text }) {
        const { entries, total } = page.console;
        const views = entries.map((entry) => viewOfEntry(entry, redact));
        return {
          says: [message('effects/debugging/console', { ...newest(views, text), lost: total - entries.length })],
        };
      },
    }),
    defineAction({
      ...CALLS.requests,
      ...reporting,
      async run({ text }) {
        const { entries, total } = page.requests;
        const listed = entries.filter((request) => text || !request.isAsset || hasFailed(request));
        const views = listed.map((request) => viewOfRequest(request, redact));
        const counts = { assets: entries.length - listed.length, lost: total - entries.length };
        return { says: [message('effects/debugging/requests', { ...newest(views, text), ...counts })] };
      },
    }),
    defineAction({
      ...CALLS.request,
      ...reporting,
      async run({ number, part = 1 }) {
        const request = page.requests.entries.find((one) => one.number === number);
        if (!request) throw new ActionError(message('errors/debugging/no-request', { number }));
        const bodies = await page.bodies(request);
        const [sent, received] = [bodies.sent, bodies.received].map((body) => partOf(body, part, redact));
        const parts = Math.max(sent?.parts ?? 1, received?.parts ?? 1);
        if (part > parts) throw new ActionError(message('errors/debugging/no-part', { parts }));
        const [asked, answered] = [request.requestHeaders, request.responseHeaders].map((headers) =>
          part === 1 ? headersOf(headers, redact) : [],
        );
        const view = { ...viewOfRequest(request, redact), asked, answered, sent, received, part, parts };
        return { says: [message('effects/debugging/request', view)] };
      },
    }),
  ];
}

/** Tells with each call of the errors that the page's scripts have met since the last. A screen shows none of them. */
export function newErrorNotes(page: Debugger, operator: Operator): (result: CallResult) => void {
  let told = page.console.total;
  return ({ says, bound }) => {
    const { entries, total } = page.console;
    const fresh = entries.slice(Math.max(0, entries.length - (total - told)));
    told = total;
    const [first, ...others] = fresh.filter(({ level }) => level === 'exception');
    if (!first || bound?.action.name === CALLS.console.name) return;
    const { text, source } = viewOfEntry({ ...first, text: first.text.split('\n')[0] ?? '' }, operator.redact);
    says.push(operator.admit(message('effects/debugging/page-error', { text, source, more: others.length })));
  };
}
