import { EventEmitter, once } from 'node:events';
import { maySend } from '../agent/may-send.ts';
import type { RunContext } from '../agent/run-context.ts';
import { RunOver } from '../agent/run-over.ts';
import { ActionError } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import { message } from '../core/message.ts';
import type { Errand } from '../errand.ts';
import type { ExtensionDefinition } from '../extensions/common/extension-host.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Run } from '../runtime/start-run.ts';
import { abortable } from '../util/abortable.ts';
import { withinSeconds } from '../util/deadline.ts';
import { Refusal, refusalOf } from './refusal.ts';
import type { Question, RunState } from './schemas.ts';

const MAX_PAUSE_SECONDS = 86_400;

/** An Errand, or a workspace. */
export type Runner = Pick<Errand, 'start'>;

/** A run of this server's, with the controls that a person has over it. */
export class LiveRun {
  /** Emits `news` at every event and change of state. */
  readonly news = new EventEmitter().setMaxListeners(0);
  readonly id: string;
  readonly options: RunOptions;
  /** Resolves however the run ends. */
  readonly over: Promise<void>;
  private task: string;
  private run: Run | undefined;
  private meter: RunContext['meter'] | undefined;
  /** The run's own, once it has been assembled. */
  private inbox: string[] = [];
  private isScript = false;
  private began = false;
  private pause: 'pausing' | 'paused' | undefined;
  /** Subgoals that run at once may each have a question. They are put one at a time. */
  private readonly asking = new Map<Question, (answer: string | boolean) => void>();
  private questions = 0;
  private notice: string | undefined;
  private error: string | undefined;

  constructor(runner: Runner, task: string, options: RunOptions) {
    this.task = task;
    this.options = options;
    this.run = runner.start(task, {
      ...options,
      user: {
        ask: async (text, signal) => String(await this.ask('ask', text, signal)),
        confirm: async (text, signal) => (await this.ask('confirm', text, signal)) === true,
      },
      hooks: { ...options.hooks, extensions: [...(options.hooks?.extensions ?? []), this.pausing()] },
      onEvent: (event: RunEvent) => {
        this.follow(event);
        options.onEvent?.(event);
        this.news.emit('news');
      },
    });
    this.id = this.run.id;
    this.over = this.run.result
      .then(
        ({ answer }) => (this.began ? undefined : answer),
        (error) => refusalOf(error).message,
      )
      .then((error) => {
        this.error = error;
        this.run = undefined;
        this.news.emit('news');
      });
  }

  get state(): RunState {
    const { task, error, notice, inbox } = this;
    const [question] = this.asking.keys();
    const unheard = inbox.length > 0 ? [...inbox] : undefined;
    if (!this.run) return { task, phase: 'ended', error, unheard };
    if (question) return { task, phase: 'waiting', question, unheard };
    return { task, phase: this.began ? (this.pause ?? 'running') : 'starting', notice, unheard };
  }

  get takesMessages(): boolean {
    return !this.isScript;
  }

  /** Of a download, which only a run that is starting waits for. */
  tell(notice: string): void {
    if (this.began) return;
    this.notice = notice;
    this.news.emit('news');
  }

  steer(text: string): void {
    const run = this.underWay();
    if (this.isScript)
      throw new Refusal(409, 'A script is playing, and takes no messages. It can be paused or stopped.');
    run.steer(text);
    if (!this.meter) this.inbox.push(text);
    this.news.emit('news');
  }

  stop(): void {
    this.run?.stop();
  }

  setPaused(paused: boolean): void {
    this.underWay();
    this.pause = paused ? (this.pause ?? 'pausing') : undefined;
    this.news.emit('news');
  }

  answer(id: number, answer: string | boolean): void {
    const { question } = this.state;
    if (question?.id !== id) throw new Refusal(409, 'That question is not waiting for an answer.');
    const wanted = question.kind === 'confirm' ? 'boolean' : 'string';
    if (typeof answer !== wanted) throw new Refusal(400, `"answer": this question takes a ${wanted}.`);
    this.asking.get(question)?.(answer);
    this.asking.delete(question);
  }

  private follow(event: RunEvent): void {
    if (!this.began || event.type === 'replied' || event.type === 'asked') this.notice = undefined;
    this.began = true;
    if (event.type === 'started') this.task = event.task;
    if (event.type === 'scripted') this.isScript = true;
    if (event.type === 'misfit') this.isScript = false;
    if (event.type !== 'waiting') return;
    const cause = event.status === 429 ? 'is at its rate limit' : 'did not answer';
    this.notice = `${event.model} ${cause}. Trying again in ${Math.ceil(event.ms / 1000)} s.`;
  }

  private offClock<Value>(wait: () => Promise<Value>): Promise<Value> {
    return this.meter?.offClock(wait) ?? wait();
  }

  private underWay(): Run {
    if (!this.run) throw new Refusal(409, 'This run has ended.');
    return this.run;
  }

  private async ask(kind: Question['kind'], text: string, signal: AbortSignal): Promise<string | boolean> {
    const question = { id: ++this.questions, kind, text };
    const answered = new Promise<string | boolean>((settle) => this.asking.set(question, settle));
    this.news.emit('news');
    try {
      return await this.offClock(() => abortable(answered, signal));
    } finally {
      this.asking.delete(question);
      this.news.emit('news');
    }
  }

  /** Holds the run before a call or between steps. Resolves to whether it did. */
  private async hold(signal: AbortSignal): Promise<boolean> {
    if (!this.pause) return false;
    const forgotten = new RunOver({ status: 'stopped', cause: 'interrupted', answer: 'The run was paused for a day.' });
    const untilContinued = async (waiting: AbortSignal) => {
      while (this.pause) {
        if (this.pause === 'pausing') {
          this.pause = 'paused';
          this.news.emit('news');
        }
        await once(this.news, 'news', { signal: waiting });
      }
    };
    await this.offClock(() => withinSeconds(MAX_PAUSE_SECONDS, signal, forgotten, untilContinued));
    return true;
  }

  private pausing(): ExtensionDefinition {
    return {
      create: ({ run }) => {
        if (!run) return undefined;
        this.meter = run.meter;
        this.inbox = run.inbox;
        return {
          guard: async (call, _screen, signal) => {
            const wasHeld = await this.hold(signal);
            // The call was chosen without the message, which may be about this very call. An ending has its own check.
            const isOvertaken = run.inbox.length > 0 && !this.isScript && !call.action.ends;
            if (isOvertaken && (wasHeld || maySend(call))) throw new ActionError(message('errors/user-spoke'));
          },
          stepped: async () => {
            // The person may have used the screen meanwhile.
            if (await this.hold(run.signal)) run.operator.forget();
          },
        };
      },
    };
  }
}
