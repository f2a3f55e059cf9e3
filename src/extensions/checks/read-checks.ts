import { setTimeout as sleep } from 'node:timers/promises';
import { type Observer, unlessActionError } from '../../agent/observer.ts';
import type { Effect } from '../../core/action.ts';
import { ControlReference, printCall, printLiteral } from '../../core/call.ts';
import { ActionError } from '../../core/errors.ts';
import { findExactly } from '../../core/lasting-reference.ts';
import { message } from '../../core/message.ts';
import { printNode } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import { linesOf, readValues, type ValuePlace } from '../common/page/read-values.ts';
import { linesSaying } from '../common/page/wording.ts';

const WAIT_SECONDS = 5;
const POLL_MS = 100;
const QUOTED_LENGTH = 200;

interface Reading {
  found: string[];
  /** Not all of the page was looked at. */
  partial: boolean;
}

const hasMore = ({ above, below, cut }: Screen): boolean => Boolean(above || below || cut);

/** Reads the whole page where there is one, as what lies out of view may be a second match. */
async function readPage(observer: Observer, read: (screen: Screen) => string[], signal: AbortSignal): Promise<Reading> {
  const screen = await observer.look(signal);
  const page = screen.front ? undefined : await observer.wholePage(signal).catch(unlessActionError);
  return page ? { found: read(page), partial: page.partial } : { found: read(screen), partial: hasMore(screen) };
}

async function readControl(observer: Observer, reference: ControlReference, signal: AbortSignal): Promise<Reading> {
  await observer.look(signal);
  const { found, on, isWholePage } = await observer.locate(reference, signal, findExactly);
  return { found: found.map(printNode), partial: isWholePage ? Boolean(on.cut) : hasMore(on) };
}

async function waitFor(what: string, read: () => Promise<Reading>, seconds: number, signal: AbortSignal) {
  const deadline = performance.now() + seconds * 1000;
  for (;;) {
    const isLast = performance.now() >= deadline;
    const { found, partial } = await read();
    if (found.length > 0) return found;
    if (isLast) throw new ActionError(message('mcp/not-found', { what, partial }));
    await sleep(POLL_MS, undefined, { signal });
  }
}

export async function expectOnPage(
  observer: Observer,
  { what, seconds = WAIT_SECONDS }: { what?: unknown; seconds?: number | undefined },
  signal: AbortSignal,
): Promise<Effect> {
  const wanted = what instanceof ControlReference ? what : observer.redact(String(what));
  const read = () =>
    typeof wanted === 'string'
      ? readPage(observer, (screen) => linesSaying(screen, wanted), signal)
      : readControl(observer, wanted, signal);
  const [line = ''] = await waitFor(printLiteral(wanted), read, seconds, signal);
  return { says: [message('mcp/found', { text: shorten(line.replace(/\s+/g, ' '), QUOTED_LENGTH) })], value: true };
}

export async function textOnPage(observer: Observer, given: ValuePlace, signal: AbortSignal): Promise<Effect> {
  const place = observer.redact(given);
  const what = printCall({ name: 'text', args: [place.near], keywords: {} });
  const read = () => readPage(observer, (screen) => readValues(linesOf(screen), place), signal);
  const values = await waitFor(what, read, WAIT_SECONDS, signal);
  if (values.length > 1) throw new ActionError(message('errors/replay/ambiguous', { what, count: values.length }));
  return { says: [message('mcp/found', { text: values[0] })], value: values[0] };
}
