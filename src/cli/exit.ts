import { ErrandError, errorText, explainFileError } from '../core/errors.ts';
import type { RunResult } from '../core/events.ts';
import { printable } from './printable.ts';

export const EXIT = { done: 0, failed: 1, badInput: 2, needsUser: 3, interrupted: 130 };

export function exitCodeOf({ status, cause, error }: RunResult): number {
  if (error === 'input' || error === 'setup') return EXIT.badInput;
  if (cause === 'interrupted') return EXIT.interrupted;
  return { done: EXIT.done, failed: EXIT.failed, stopped: EXIT.failed, needs_user: EXIT.needsUser }[status];
}

/** Prints one message, and gives the exit code. */
export function reportFailure(thrown: unknown): number {
  const error = explainFileError(thrown);
  if (error instanceof Error && error.name === 'AbortError') return EXIT.interrupted;
  const known = error instanceof ErrandError;
  const debugging = /\berrand\b/.test(process.env.NODE_DEBUG ?? '');
  const text = debugging && error instanceof Error ? String(error.stack) : errorText(error);
  const advice = known || debugging ? '' : '\nThis is a fault in Errand. NODE_DEBUG=errand shows where.';
  process.stderr.write(`errand: ${printable(text)}${advice}\n`);
  return known && (error.kind === 'input' || error.kind === 'setup') ? EXIT.badInput : EXIT.failed;
}
