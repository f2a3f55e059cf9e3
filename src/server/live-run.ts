import { EventEmitter, once } from 'node:events';
import type { RunEvent } from '../core/events.ts';
import type { Errand } from '../errand.ts';
import type { ExtensionDefinition } from '../extensions/common/extension-host.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Run } from '../runtime/start-run.ts';
import { abortable } from '../util/abortable.ts';
import { Refusal, refusalOf } from './refusal.ts';
import type { Question, RunState } from './schemas.ts';

/** An Errand, or a workspace. */
export type Runner = Pick<Errand, 'start'>;

/** A run of this server's, with the controls that a person has over it. */
export class LiveRun {
  /** Emits `news` at every event and change of state. */
  readonly news = new EventEmitter().setMaxListeners(0);
  readonly id: string;
  readonly task: string;
  /** Resolves however the run ends. */
  readonly over: Promise<void>;
  private run: Run | undefined;
  private began = false;
  private pause: 'pausing' | 'paused' | undefined;
  /** Subgoals that run at once may each have a question. They are put one at a time. */
  private readonly asking = new Map<Question, (answer: string | boolean) => void>();
  private questions = 0;
  private notice: string | undefined;
  private error: string | undefined;

  constructor(runner: Runner, task: string, options: RunOptions) {
    this.task = task;
    this.run = runner.start(task, {
      ...options,
      user: {
        ask: async (text, signal) => String(await this.ask('ask', text, signal)),
        confirm: async (text, signal) => (await this.ask('confirm', text, signal)) === true,
      },
      hooks: { ...options.hooks, extensions: [...(options.hooks?.extensions ?? []), this.pausing()] },
      onEvent: (event: RunEvent) => {
        this.began = true;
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
    const { task, error, notice } = this;
    const [question] = this.asking.keys();
    if (!this.run) return { task, phase: 'ended', error };
    if (question) return { task, phase: 'waiting', question };
    return this.began ? { task, phase: this.pause ?? 'running' } : { task, phase: 'starting', notice };
  }

  tell(notice: string): void {
    this.notice = notice;
    this.news.emit('news');
  }

  steer(text: string): void {
    this.underWay().steer(text);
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

  private underWay(): Run {
    if (!this.run) throw new Refusal(409, 'This run has ended.');
    return this.run;
  }

  private async ask(kind: Question['kind'], text: string, signal: AbortSignal): Promise<string | boolean> {
    const question = { id: ++this.questions, kind, text };
    const answered = new Promise<string | boolean>((settle) => this.asking.set(question, settle));
    this.news.emit('news');
    try {
      return await abortable(answered, signal);
    } finally {
      this.asking.delete(question);
      this.news.emit('news');
    }
  }

  /** Holds the run before a call or between steps. Resolves to whether it did. */
  private async hold(signal: AbortSignal): Promise<boolean> {
    const held = this.pause !== undefined;
    while (this.pause) {
      if (this.pause === 'pausing') {
        this.pause = 'paused';
        this.news.emit('news');
      }
      await once(this.news, 'news', { signal });
    }
    return held;
  }

  private pausing(): ExtensionDefinition {
    return {
      create: ({ run }) =>
        run && {
          guard: async (_call, _screen, signal) => void (await this.hold(signal)),
          stepped: async () => {
            const { signal, operator } = run;
            // The person may have used the screen meanwhile.
            if (await this.hold(signal)) operator.forget();
          },
        },
    };
  }
}
