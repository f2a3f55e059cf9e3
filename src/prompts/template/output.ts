import type { ChatMessage } from '../../core/model.ts';
import { refuse } from './fault.ts';
import { limitOutput, spend } from './limits.ts';

export interface Piece {
  text: string;
  file: string;
  /** Set on an empty piece that divides chat messages. No text can stand for it, so no value can forge one. */
  mark?: ChatMessage['role'] | 'cache';
}

export const textOf = (pieces: readonly Piece[]): string => pieces.reduce((text, piece) => text + piece.text, '');

const counts = (piece: Piece): boolean => piece.mark !== undefined || piece.text.trim() !== '';

const withText = (piece: Piece, text: string): Piece => (text === piece.text ? piece : { text, file: piece.file });

export function trimPieces(pieces: readonly Piece[]): Piece[] {
  const kept = pieces.slice(Math.max(0, pieces.findIndex(counts)), pieces.findLastIndex(counts) + 1);
  const first = kept[0];
  if (first) kept[0] = withText(first, first.text.trimStart());
  const last = kept.pop();
  if (last) kept.push(withText(last, last.text.trimEnd()));
  return kept;
}

/** Rendered text as a value. It acts as a string, and printed whole it keeps its sources and marks. */
export class Fragment {
  private content: Piece[] | (() => Piece[]);

  constructor(content: Piece[] | (() => Piece[])) {
    this.content = content;
  }

  get pieces(): Piece[] {
    if (typeof this.content === 'function') this.content = this.content();
    return this.content;
  }

  get text(): string {
    spend(this.pieces.length / 8);
    if (this.pieces.some(({ mark }) => mark))
      refuse('turn() and cache_point() cannot pass through a filter or operator.');
    return textOf(this.pieces);
  }
}

export class Output {
  readonly pieces: Piece[] = [];
  private length = 0;

  write(piece: Piece): void {
    this.length += piece.text.length || 1;
    limitOutput(this.length);
    this.pieces.push(piece);
  }

  writeAll(pieces: readonly Piece[]): void {
    spend(pieces.length / 8);
    pieces.forEach(this.write, this);
  }
}
