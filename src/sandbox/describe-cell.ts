import { escapeTags, type Message, mapText, message } from '../core/message.ts';
import { shorten } from '../util/text.ts';
import type { Printed } from './interpreter.ts';
import { LIMITS } from './limits.ts';
import type { CellResult } from './sandbox.ts';

export const succeeded = ({ error, lost }: CellResult): boolean => !error && !lost;

// The ellipses also let redaction know a secret that the cut went through.
export const printedText = ({ head, dropped, tail }: Printed): string =>
  (dropped > 0 ? `${head}…\n…${tail}` : head + tail).trimEnd();

/** What a model is told of a cell that it wrote. */
export function describeCell(code: string, result: CellResult, redact: (text: string) => string): Message {
  const { output, echo, error, lost } = result;
  const vars = {
    output: [output, ...(echo ? [echo] : [])].map(printedText).filter(Boolean).join('\n'),
    dropped: output.dropped + (echo?.dropped ?? 0),
    error: error && { ...error, source: shorten(code.split('\n')[error.line - 1]?.trim() ?? '', 120) },
  };
  const shown = mapText(vars, (text) => escapeTags(redact(text)));
  return message('effects/python/cell', { ...shown, lost, megabytes: LIMITS.heapBytes / 2 ** 20 });
}
