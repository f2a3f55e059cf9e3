import type { RunResult } from '../core/events.ts';
import { exitCodeOf } from './exit.ts';
import { print, printJson } from './output.ts';
import type { Terminal } from './terminal.ts';

/** Prints how a run ended, and sets the exit code. */
export function reportResult(result: RunResult, terminal: Terminal, json: boolean | undefined): void {
  const { run, status, cause, answer, steps } = result;
  if (cause) terminal.line(`errand: ${answer}`, 'red');
  if (json) printJson(result);
  else if (!cause) print(answer);
  if (steps > 0 && (status === 'stopped' || status === 'needs_user')) terminal.notice(`To go on: errand resume ${run}`);
  process.exitCode = exitCodeOf(result);
}
