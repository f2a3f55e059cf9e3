import { join } from 'node:path';
import { Message } from '../core/message.ts';
import type { ChatMessage, Constraint } from '../core/model.ts';
import { digest } from '../util/digest.ts';
import { appendJsonLine, readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { runFolder } from './journal.ts';

const VERSION = 1;

/** What a request to a model was made from, so that it can be made again with other prompt files. */
export interface KeptRequest {
  request: Message;
  constraint?: Constraint | undefined;
}

export type RequestKeeper = (role: string, messages: ChatMessage[], kept: KeptRequest) => void;

/** A value; the same as in the role's last request; or a list that keeps that many of its items and adds more. */
type Change = { is: unknown } | 'same' | { keep: number; add: unknown[] };

interface Row {
  version: number;
  role: string;
  /** Of the text that was sent, which is how the journal's `asked` finds its row. */
  digest: string;
  prompt: string;
  vars: Record<string, Change>;
  constraint?: Constraint;
}

export const requestsPath = (home: string, run: string): string => join(runFolder(home, run), 'requests.jsonl');

export const digestOf = (messages: ChatMessage[]): string =>
  digest(messages.map(({ content }) => content)).slice(0, 16);

const mapFields = <From, To>(fields: Iterable<[string, From]>, change: (key: string, value: From) => [string, To]) =>
  Object.fromEntries([...fields].map(([key, value]) => change(String(key), value)));

/** Data's own keys get one more `$`, so that nothing from a page is read back as a message. */
function toJson(value: unknown): unknown {
  if (value instanceof Message) return { $prompt: value.prompt, vars: toJson(value.vars) };
  if (Array.isArray(value)) return value.map(toJson);
  if (typeof value === 'bigint') return null;
  if (!value || typeof value !== 'object' || value instanceof Date) return value;
  const fields = value instanceof Map ? value : Object.entries(value);
  return mapFields(fields, (key, item) => [key.startsWith('$') ? `$${key}` : key, toJson(item)]);
}

function fromJson(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(fromJson);
  if (!value || typeof value !== 'object') return value;
  const fields = mapFields(Object.entries(value), (key, item) => [key.replace(/^\$/, ''), fromJson(item)]);
  return '$prompt' in value ? new Message(String(fields.prompt), fields.vars as Message['vars']) : fields;
}

/** A history only grows, so each request is kept as its change from the last. */
export function requestKeeper(home: string, run: string): RequestKeeper {
  const lastTexts = new Map<string, Record<string, string | string[]>>();
  return (role, messages, { request, constraint }) => {
    const last = lastTexts.get(role) ?? {};
    const texts: typeof last = {};
    const vars = mapFields(Object.entries(request.vars), (name, given): [string, Change] => {
      const value = toJson(given);
      const now = Array.isArray(value) ? value.map((item) => JSON.stringify(item)) : `${JSON.stringify(value)}`;
      const before = last[name];
      texts[name] = now;
      if (!Array.isArray(value) || !Array.isArray(before)) return [name, now === before ? 'same' : { is: value }];
      let keep = 0;
      while (keep < Math.min(value.length, before.length) && now[keep] === before[keep]) keep++;
      return [name, keep === value.length && keep === before.length ? 'same' : { keep, add: value.slice(keep) }];
    });
    lastTexts.set(role, texts);
    const row: Row = { version: VERSION, role, digest: digestOf(messages), prompt: request.prompt, vars, constraint };
    appendJsonLine(requestsPath(home, run), row);
  };
}

/** What the request with these messages was made from; undefined if that was not kept. */
export function keptRequest(home: string, run: string, role: string, messages: ChatMessage[]): KeptRequest | undefined {
  const path = requestsPath(home, run);
  const wanted = digestOf(messages);
  let vars: Record<string, unknown> = {};
  for (const row of readJsonLines<Row>(path)) {
    refuseNewerFormat(path, row.version, VERSION);
    if (row.role !== role) continue;
    const last = vars;
    vars = mapFields(Object.entries(row.vars), (name, change) => {
      if (change === 'same') return [name, last[name]];
      if (!('keep' in change)) return [name, change.is];
      return [name, [...[last[name] ?? []].flat().slice(0, change.keep), ...change.add]];
    });
    if (row.digest !== wanted) continue;
    const given = mapFields(Object.entries(vars), (name, value) => [name, fromJson(value)]);
    return { request: new Message(row.prompt, given), constraint: row.constraint };
  }
  return undefined;
}
