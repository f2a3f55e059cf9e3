import { APICallError } from '@ai-sdk/provider';
import { shorten } from '../../util/text.ts';
import { networkFault } from '../network-fault.ts';
import { retryAfter } from '../retry-after.ts';

const MAX_MESSAGE_LENGTH = 500;

/** Why one try failed. */
export interface Fault {
  message: string;
  status?: number;
  /** Another try may succeed. */
  transient: boolean;
  /** How long the provider asked us to wait. */
  waitMs?: number;
}

/** Servers put their message under one of a few names. */
function messageIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined;
  if (typeof value !== 'object' || value === null) return undefined;
  const { error, message, detail, param, 0: first } = value as Record<string, unknown>;
  const text = messageIn(error) ?? messageIn(message) ?? messageIn(detail) ?? messageIn(first);
  return text && typeof param === 'string' && !text.includes(param) ? `${text} (parameter: ${param})` : text;
}

function messageInBody(body: string): string {
  try {
    return messageIn(JSON.parse(body)) ?? body;
  } catch {
    return body.replace(/<[^>]*>/g, ' ');
  }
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

function classify(error: unknown): Fault {
  if (!APICallError.isInstance(error) || error.statusCode === undefined || error.statusCode < 300) {
    const message = error instanceof Error ? networkFault(error) : (messageIn(error) ?? JSON.stringify(error));
    return { message, transient: !/certificate|context (length|window)|current quota/i.test(message) };
  }
  const { statusCode: status, responseBody: body = '', responseHeaders: headers = {} } = error;
  const busy = [408, 409, 429].includes(status) && !body.includes('insufficient_quota');
  return {
    message: messageInBody(body).trim() || error.message,
    status,
    transient: busy || (status >= 500 && status !== 501),
    waitMs: statedWait(headers, body),
  };
}

/** Providers echo a bad key, so it is struck out before the message is cut to length. */
export function faultOf(error: unknown, key?: string): Fault {
  const fault = classify(error);
  const safe = key ? fault.message.replaceAll(key, '[key]') : fault.message;
  const line = shorten(safe.replace(/[\s\p{Cc}]+/gu, ' '), MAX_MESSAGE_LENGTH);
  return { ...fault, message: line.replace(/[. ]+$/, '') };
}
