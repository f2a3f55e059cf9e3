import { EventEmitter, once } from 'node:events';
import { ErrandError } from '../core/errors.ts';
import { noEvidence, type RunEvent, type RunResult } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import type { Surface } from '../core/surface.ts';
import { claimRun, isOpening, newRunId } from '../runs/journal.ts';
import { abortable } from '../util/abortable.ts';
import { checkFiles } from './check-files.ts';
import { openPrompts } from './open-prompts.ts';
import type { RunOptions } from './options.ts';
import type { Resources, Setup } from './resources.ts';
import { runTask } from './run-task.ts';
import { traceRun } from './trace-run.ts';

const MAX_TASK_CHARACTERS = 100_000;

/** A run under way. Iterating it gives its events from the first. */
export interface Run<Data = unknown> extends AsyncIterable<RunEvent> {
  readonly id: string;
  /** Rejects only if the run could not start: a bad option, prompt, address or set-up. */
  readonly result: Promise<RunResult<Data>>;
  /** Gives the agent a message at its next step. */
  steer(text: string): void;
  stop(): void;
}

export type Starter = (task: string, options: RunOptions) => Run;

/** Lends a surface to some work, at the start address. */
export type SurfaceLender = <Result>(
  setup: Setup,
  signal: AbortSignal,
  work: (surface: Surface) => Promise<Result>,
) => Promise<Result>;

function checkTask(task: unknown): void {
  if (typeof task !== 'string' || task.trim() === '') {
    throw new ErrandError('input', 'The task is empty. Say what to do, such as "Find the opening hours".');
  }
  if (task.length > MAX_TASK_CHARACTERS) {
    throw new ErrandError(
      'input',
      `The task is over the limit of ${MAX_TASK_CHARACTERS.toLocaleString('en')} characters.`,
    );
  }
}

/** `keepEvents` is for a run that somebody may iterate. */
export function startRun(
  resources: Resources,
  task: string,
  options: RunOptions,
  lend: SurfaceLender,
  keepEvents: boolean,
): Run {
  const { past, scripted } = options.hooks?.course ?? {};
  const id = past?.find(isOpening)?.run ?? newRunId();
  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, resources.closed, ...(options.signal ? [options.signal] : [])]);
  const inbox: string[] = [];
  const events: RunEvent[] = [];
  const news = new EventEmitter().setMaxListeners(0);
  let over = false;
  let spans: Awaited<ReturnType<typeof traceRun>>;
  const onEvent = (event: RunEvent) => {
    if (keepEvents) events.push(event);
    news.emit('news');
    spans?.add(event);
    options.onEvent?.(event);
  };

  async function work(): Promise<RunResult> {
    resources.closed.throwIfAborted();
    checkTask(task);
    const setup = resources.configure(options);
    await checkFiles(setup);
    const prompts = await openPrompts(resources, setup);
    const fallback = setup.settings.fallbackModel
      ? await (await import('./fallback.ts')).Fallback.prepare(resources, setup)
      : undefined;
    spans = await traceRun(resources);
    try {
      return await lend(setup, signal, async (surface) => {
        // After the address, so that a mistake in it does not wait for a download.
        if (!scripted) await abortable<unknown>(fallback?.openFirst() ?? resources.modelFor(setup, 'agent'), signal);
        const release = past ? undefined : claimRun(resources.environment.places.home, id);
        const job = { id, task, setup, prompts, surface, inbox, past, signal, onEvent };
        return runTask(resources, fallback?.behind(job) ?? job).finally(release);
      });
    } catch (error) {
      if (!signal.aborted) throw error;
      const answer = 'The run was interrupted before it began.';
      return {
        run: id,
        status: 'stopped',
        cause: 'interrupted',
        answer,
        evidence: noEvidence(),
        steps: 0,
        usage: NO_USAGE,
      };
    }
  }

  const result = work();
  const end = () => {
    over = true;
    news.emit('news');
  };
  result.then(end, end);
  return {
    id,
    result,
    steer: (text) => void (text.trim() && inbox.push(text.trim())),
    stop: () => stopper.abort(),
    async *[Symbol.asyncIterator]() {
      for (let given = 0; !over || given < events.length; ) {
        if (given === events.length) await once(news, 'news');
        const fresh = events.slice(given);
        given += fresh.length;
        yield* fresh;
      }
      await result;
    },
  };
}
