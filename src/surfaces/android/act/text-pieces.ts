import { chunks } from '../../common/text.ts';

/** Cuts text into runs of at most `size` characters, with each line break by itself. */
export function textPieces(text: string, size: number): string[] {
  // `input text` reads %s as a space and has no escape for it, so the two never share a piece.
  return text.split(/(?<=%)(?=s)|(?=\n)|(?<=\n)/).flatMap((run) => chunks(run, size));
}
