import { APICallError } from '@ai-sdk/provider';
import { networkFault } from '../../util/network-fault.ts';
import { shorten } from '../../util/text.ts';
import { retryAfter } from '../retry-after.ts';
import type { Credentials } from './provider.ts';
import { refusalDetails } from './refusal.ts';

const MAX_MESSAGE_LENGTH = 500;

const BUSY_STATUSES = [408, 429, 502, 503, 504, 529];
const BUSY = /overload|rate.?limit|too many (requests|tokens)|throttl|capacity|high demand|service.?unavailable/i;
/** Faults that will come again, whatever their status. */
const LASTING = /insufficient_quota|context (length|window|size)|jinja/i;
/** Those that come with no status. With one, Gemini says "current quota" of a limit that passes within a minute. */
const LASTING_WITHOUT_STATUS = /certificate|current quota|invalid_grant|proxy.*\(.*\b40[37]\b/i;
/** The AI SDK's errors about how it was called. */
const SDK_MISUSE = /^AI_(Load|InvalidArgument|InvalidPrompt|Unsupported|NoSuch)/;

/** Why one try failed. */
export interface Fault {
  message: string;
  status?: number;
  /** Another try may succeed. */
  transient: boolean;
  /** The provider has too much to do, which may take minutes to pass. */
  busy?: boolean;
  /** A content filter stopped the request. */
  filtered?: boolean;
  /** How long the provider asked us to wait. */
  waitMs?: number;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text.replace(/<[^>]*>/g, ' ');
  }
}

/** A gateway's own message says little: that of the provider behind it is beside it. */
function innerMessage({ metadata, innererror }: Record<string, unknown>): string | undefined {
  const { raw, provider_name: provider } = (metadata ?? {}) as Record<string, unknown>;
  const text = messageIn(typeof raw === 'string' ? parsed(raw) : (raw ?? innererror));
  return text && typeof provider === 'string' ? `${provider}: ${text}` : text;
}

/** Servers put their message under one of a few names. */
function messageIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value.trim() || undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  const fields = value as Record<string, unknown>;
  const { error, message, Message, detail, param, 0: first } = fields;
  const text = [error, message, Message, detail, first].map(messageIn).find(Boolean);
  const notes = [innerMessage(fields), typeof param === 'string' && !text?.includes(param) && `parameter: ${param}`];
  return text && [text, ...notes.flatMap((note) => (note && !text.includes(note) ? `(${note})` : []))].join(' ');
}

function statedWait(headers: Record<string, string>, body: string): number | undefined {
  const waits = [
    Number(headers['retry-after-ms']),
    retryAfter(headers['retry-after']),
    Number(/"retryDelay": *"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** `body` is a response's, or an error that came in a stream. */
function reported(body: unknown, status: number | undefined, otherwise: string): Fault {
  const categories = refusalDetails(body);
  const text = messageIn(body) ?? otherwise;
  if (categories.length > 0) {
    return { message: `flagged as ${categories.join(', ')}: ${text}`, status, transient: false, filtered: true };
  }
  const whole = JSON.stringify(body) ?? '';
  const mayPass =
    status === undefined
      ? !LASTING_WITHOUT_STATUS.test(whole)
      : [408, 409, 429].includes(status) || (status >= 500 && status !== 501);
  const transient = mayPass && !LASTING.test(whole);
  return { message: text, status, transient, busy: BUSY_STATUSES.includes(status ?? 0) || BUSY.test(whole) };
}

function classify(error: unknown): Fault {
  if (APICallError.isInstance(error) && (error.statusCode ?? 0) >= 300) {
    const { statusCode, responseBody: body = '', responseHeaders: headers = {} } = error;
    return { ...reported(parsed(body), statusCode, error.message), waitMs: statedWait(headers, body) };
  }
  if (error instanceof Error) {
    const fault = reported(networkFault(error), undefined, error.name);
    return { ...fault, transient: fault.transient && !SDK_MISUSE.test(error.name) };
  }
  const code = Number((error as { code?: unknown } | undefined)?.code);
  return reported(error, code >= 400 && code < 600 ? code : undefined, String(JSON.stringify(error)));
}

/** A provider's text, fit to print. Providers echo a bad key, so it is struck out before the text is cut to length. */
export function oneLine(text: string, { secrets }: Pick<Credentials, 'secrets'>): string {
  const safe = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text);
  return shorten(safe.replace(/[\s\p{Cc}]+/gu, ' ').trim(), MAX_MESSAGE_LENGTH).replace(/[. ]+$/, '');
}

export function faultOf(error: unknown, credentials: Pick<Credentials, 'secrets'>): Fault {
  const fault = classify(error);
  return { ...fault, message: oneLine(fault.message, credentials) };
}
