import type { RunEvent, RunResult } from '../core/events.ts';
import { isOpening } from '../runs/journal.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Run } from '../runtime/start-run.ts';
import { showEvent } from './show-event.ts';
import type { Terminal } from './terminal.ts';

function statusOf(event: RunEvent): string | undefined {
  if (event.type === 'asked')
    return event.role === 'agent' ? `Step ${event.step}: thinking` : `Step ${event.step}: ${event.role}`;
  if (event.type === 'waiting') return `Step ${event.step}: waiting for ${event.model}, try ${event.tries + 1}`;
  if (event.type === 'calling') return `Step ${event.step}: ${event.call}`;
  return event.type === 'ended' ? '' : undefined;
}

/** Runs a task with its steps on show. At a terminal, the user can answer the agent, and steer it by typing a line. */
export function watchRun(
  runner: { start(task: string, options: RunOptions): Run },
  task: string,
  terminal: Terminal,
): Promise<RunResult> {
  const { keyboard, confirm } = terminal;
  const ask = (question: string, signal: AbortSignal) =>
    terminal.ask(`${question}\nType an answer, or do it yourself and press Enter.`, signal);
  terminal.status('Starting');
  const run = runner.start(task, {
    user: keyboard ? { ask, confirm } : {},
    onEvent(event) {
      if (isOpening(event) && keyboard) {
        terminal.notice('Type a line to steer the agent; Ctrl-C stops it.');
        keyboard.listen((line) => run.steer(line));
      }
      const status = statusOf(event);
      if (status !== undefined) terminal.status(status);
      for (const [text, tone] of showEvent(event)) terminal.line(text, tone);
    },
  });
  return run.result;
}
