import { type CallResult, Operator } from '../agent/operator.ts';
import { RunOver } from '../agent/run-over.ts';
import { ActionError, ErrandError } from '../core/errors.ts';
import type { Emit, RunResult } from '../core/events.ts';
import { escapeTags, mapText, message } from '../core/message.ts';
import { COMMON_EYESIGHT } from '../core/model.ts';
import { parseCalls } from '../core/parse-calls.ts';
import { parseReply } from '../core/parse-reply.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { Surface } from '../core/surface.ts';
import { HandJournal } from './hand-journal.ts';
import { makeExtensions } from './make-extensions.ts';
import { openPrompts } from './open-prompts.ts';
import { mergeOptions, type RunOptions } from './options.ts';
import type { Resources } from './resources.ts';
import { modelsOutsideRuns } from './roles-outside-runs.ts';
import { goToStart, startsWhereLeft } from './start-address.ts';
import { type Run, type SurfaceLender, startRun } from './start-run.ts';

const MAX_CALLS = 100;

export interface Observation {
  screen: Screen;
  /** The screen as a model reads it. */
  text: string;
  /** Why the screen is empty, if it could not be read. */
  unreadable?: string;
  /** Under `vision: 'on'`: a PNG with a numbered box on each control, or else why there is none. */
  picture?: Uint8Array;
  noPicture?: string;
}

export interface ActResult extends Observation {
  /** False if a call failed; those after it were not made. */
  ok: boolean;
  /** What each call changed, or its error. */
  effects: string;
}

/** One open browser context, phone or desktop. Its work is done one piece at a time, in the order asked. */
export interface Workspace {
  observe(signal?: AbortSignal): Promise<Observation>;
  /** Makes calls, one a line, with no model. */
  act(calls: string, signal?: AbortSignal): Promise<ActResult>;
  /** @internal As `act`, and keeps the calls as a run, which lasts until a task is run or the workspace is closed. */
  record(calls: string, signal?: AbortSignal): Promise<ActResult>;
  run<Data = unknown>(task: string, options?: RunOptions<Data>): Promise<RunResult<Data>>;
  start<Data = unknown>(task: string, options?: RunOptions<Data>): Run<Data>;
  /** The value of a JavaScript expression in the page. */
  evaluate(expression: string): Promise<unknown>;
  /** A PNG of what is in view, with secrets blacked out. */
  screenshot(): Promise<Uint8Array>;
  close(): Promise<void>;
}

function oneAtATime(): <Result>(work: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}

export async function workspaceOn(surface: Surface, resources: Resources, options: RunOptions): Promise<Workspace> {
  const setup = resources.configure(options);
  const { settings, customParts } = setup;
  const prompts = await openPrompts(resources, setup);
  const extensions = await makeExtensions({
    ...resources.environment,
    settings,
    customParts,
    surface,
    prompts,
    user: options.user ?? {},
    named: { task: '', firstScreen: startsWhereLeft(setup) },
    rewriteJournal: (change) => journal.rewrite(change),
    modelsByHand: () => modelsOutsideRuns(resources, setup, prompts),
  });
  let isRecording = false;
  const emit: Emit = (event) => void (isRecording && journal.add(event));
  const operator = new Operator({ surface, extensions, prompts, without: setup.withoutByHand, emit });
  const journal = new HandJournal(setup, prompts, operator);
  const inTurn = oneAtATime();
  await goToStart(surface, setup, resources, options.signal ?? resources.closed);

  async function pictureOf(screen: Screen, signal: AbortSignal): Promise<Pick<Observation, 'picture' | 'noPicture'>> {
    if (settings.vision !== 'on') return {};
    const { image, says } = await operator.illustrate(screen, { eyesight: COMMON_EYESIGHT, points: false }, signal);
    if (image) return { picture: Buffer.from(image.png, 'base64') };
    return says[0] ? { noPicture: prompts.render(says[0]) } : {};
  }

  async function observation(screen: Screen, signal: AbortSignal): Promise<Observation> {
    const unreadable = operator.blindness && prompts.render(operator.blindness);
    const pictured = await pictureOf(screen, signal);
    const text = [printScreen(screen), unreadable, pictured.noPicture].filter(Boolean).join('\n');
    return { screen, text, ...(unreadable && { unreadable }), ...pictured };
  }

  async function act(text: string, signal: AbortSignal): Promise<ActResult> {
    prompts.refresh();
    let results: Pick<CallResult, 'call' | 'ok' | 'says' | 'bound'>[];
    try {
      const calls = /^\s*<(action|thought)>/.test(text) ? parseReply(text).calls : parseCalls(text);
      if (calls.length === 0) throw new ActionError(message('errors/empty-action'));
      results = await operator.performAll(calls, signal, MAX_CALLS);
    } catch (error) {
      if (!(error instanceof ActionError || error instanceof RunOver)) throw error;
      const advice =
        error instanceof RunOver ? message('errors/needs-user', { question: error.message }) : error.advice;
      results = [{ call: '', ok: false, says: [mapText(operator.redact(advice), escapeTags)] }];
    }
    const ok = results.every((result) => result.ok);
    const effects = prompts.render(
      message('mcp/effects', { results: results.map(({ call, ok, says }) => ({ call, ok, says })) }),
    );
    return {
      ok,
      effects,
      ...(await observation(await (results.at(-1)?.bound ? operator.current(signal) : operator.look(signal)), signal)),
    };
  }

  async function record(text: string, signal: AbortSignal): Promise<ActResult> {
    journal.beginStep(await operator.current(signal));
    isRecording = true;
    const result = await act(text, signal).finally(() => {
      isRecording = false;
    });
    journal.see(result.screen);
    return result;
  }

  const lend: SurfaceLender = (runSetup, signal, work) =>
    inTurn(async () => {
      signal.throwIfAborted();
      journal.end();
      if (runSetup.options.url) await goToStart(surface, runSetup, resources, signal);
      return work(surface).finally(() => operator.forget());
    });
  const start = <Data>(task: string, more: RunOptions<Data> | undefined, keepEvents: boolean) =>
    startRun(resources, task, mergeOptions({ ...options, url: undefined }, more), lend, keepEvents) as Run<Data>;

  return {
    observe: (signal = resources.closed) => inTurn(async () => observation(await operator.look(signal), signal)),
    act: (text, signal = resources.closed) => inTurn(() => act(text, signal)),
    record: (text, signal = resources.closed) => inTurn(() => record(text, signal)),
    run: (task, more) => start(task, more, false).result,
    start: (task, more) => start(task, more, true),
    async evaluate(expression) {
      if (!surface.evaluate) throw new ErrandError('input', `The ${surface.name} surface cannot run JavaScript.`);
      operator.forget();
      return surface.evaluate(expression);
    },
    screenshot: () => operator.screenshot(),
    close() {
      journal.end();
      return surface.close();
    },
  };
}
