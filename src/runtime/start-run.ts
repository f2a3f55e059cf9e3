import { EventEmitter, once } from 'node:events';
import { ErrandError } from '../core/errors.ts';
import { noEvidence, type RunEvent, type RunResult } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { isOpening, newRunId } from '../runs/journal.ts';
import type { Fallback } from './fallback.ts';
import { prepareRun } from './prepare-run.ts';
import type { Resources, Setup } from './resources.ts';
import type { RunRequest } from './run-request.ts';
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

/** A run whose task, settings and prompts have been checked, and that needs only a surface. */
export interface PreparedRun {
  id: string;
  request: RunRequest;
  setup: Setup;
  prompts: Prompts;
  fallback: Fallback | undefined;
  inbox: string[];
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
}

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

/** Checks a request, has `execute` carry it out, and gives the means to follow, steer and stop that. */
export function startRun(
  resources: Resources,
  request: RunRequest,
  keepEvents: boolean,
  execute: (prepared: PreparedRun) => Promise<RunResult>,
): Run {
  const { task, options, past } = request;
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
    const prepared = { setup, ...(await prepareRun(resources, setup, request)) };
    spans = await traceRun(resources);
    try {
      const taken = (await request.detour?.(request, { ...prepared, signal })) ?? request;
      if (taken.options !== options) {
        prepared.setup = resources.configure(taken.options);
        Object.assign(prepared, await prepareRun(resources, prepared.setup, taken));
      }
      return await execute({ ...prepared, id, request: taken, inbox, signal, onEvent });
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
