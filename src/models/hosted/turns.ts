import type { ChatMessage } from '../../core/model.ts';
import { wellFormed } from '../../util/well-formed.ts';

const BETWEEN_PARTS = '\n\n';

/** Messages of one role in a row. They stay apart as `parts`, since a cached prefix may end between two. */
export interface Turn {
  role: ChatMessage['role'];
  parts: { text: string; cache?: boolean }[];
}

/** A conversation that every chat template takes: at most one system turn, first, and then roles that alternate. */
export function toTurns(all: ChatMessage[], hasSystemRole: boolean): Turn[] {
  // Anthropic refuses a blank message.
  const messages = all.filter(({ content }) => content.trim());
  const systemEnd = hasSystemRole ? messages.findIndex(({ role }) => role !== 'system') : 0;
  const turns: Turn[] = [];
  for (const [index, message] of messages.entries()) {
    const role = message.role === 'system' && index >= systemEnd ? 'user' : message.role;
    const part = { text: wellFormed(message.content), cache: message.cache };
    const last = turns.at(-1);
    if (last?.role === role) last.parts.push({ ...part, text: BETWEEN_PARTS + part.text });
    else turns.push({ role, parts: [part] });
  }
  return turns;
}

export const textOf = ({ parts }: Turn): string => parts.map(({ text }) => text).join('');
