import { wellFormed } from '../util/well-formed.ts';

/**
 * Something to tell a model: a prompt file's name and its variables. Code never writes the sentence itself.
 * It is a class so that no data from a page or a tool can pass for one.
 */
export class Message {
  readonly prompt: string;
  readonly vars: Readonly<Record<string, unknown>>;

  constructor(prompt: string, vars: Record<string, unknown> = {}) {
    this.prompt = prompt;
    this.vars = vars;
  }
}

export const message = (prompt: string, vars?: Record<string, unknown>): Message => new Message(prompt, vars);

/** A copy of `value` with `change` applied to every string in it, a message's variables included. */
export function mapText<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (value instanceof Message) return new Message(value.prompt, mapText(value.vars, change)) as T;
  if (Array.isArray(value)) return value.map((item) => mapText(item, change)) as T;
  if (value && typeof value === 'object' && Object.getPrototypeOf(value) === Object.prototype) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapText(item, change)])) as T;
  }
  return value;
}

/**
 * Keeps outside text from closing a prompt section or forming a chat-template token. A call's string undoes it.
 * Half an emoji goes too, as providers refuse a request that holds one.
 */
export const escapeTags = (text: string): string => wellFormed(text).replace(/<([/|｜])/g, '<\\$1');
