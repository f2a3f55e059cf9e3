import type { ChatMessage } from '../core/model.ts';
import { type Piece, textOf, trimPieces } from './template/output.ts';

export interface SourceSpan {
  file: string;
  length: number;
}

export interface Chat {
  messages: ChatMessage[];
  /** For each message, the files that its content came from, in order. */
  sources: SourceSpan[][];
}

function spansOf(pieces: Piece[]): SourceSpan[] {
  const spans: SourceSpan[] = [];
  pieces.forEach(({ file, text }) => {
    const last = spans.at(-1);
    if (last?.file === file) last.length += text.length;
    else if (text) spans.push({ file, length: text.length });
  });
  return spans;
}

/** Divides a rendering at its `turn()` and `cache_point()` marks. */
export function splitChat(pieces: readonly Piece[]): Chat {
  const chat: Chat = { messages: [], sources: [] };
  let role: ChatMessage['role'] = 'user';
  let start = 0;
  const endMessage = (end: number): void => {
    const content = trimPieces(pieces.slice(start, end));
    start = end + 1;
    if (content.length === 0) return;
    chat.messages.push({ role, content: textOf(content) });
    chat.sources.push(spansOf(content));
  };
  pieces.forEach(({ mark }, index) => {
    if (!mark) return;
    endMessage(index);
    const last = chat.messages.at(-1);
    if (mark !== 'cache') role = mark;
    else if (last) last.cache = true;
  });
  endMessage(pieces.length);
  return chat;
}
