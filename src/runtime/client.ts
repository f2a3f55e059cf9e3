import type { CallResult } from '../agent/call-result.ts';
import type { Operator } from '../agent/operator.ts';
import { RunOver } from '../agent/run-over.ts';
import { ActionError } from '../core/errors.ts';
import { message } from '../core/message.ts';
import { COMMON_EYESIGHT } from '../core/model.ts';
import { parseCalls } from '../core/parse-calls.ts';
import { parseReply } from '../core/parse-reply.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { Parts } from './assembly.ts';
import type { ClientJournal } from './client-journal.ts';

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

/** Looks and calls for a client, such as a program or a model at the other end of MCP. No agent is involved. */
export class Client {
  readonly operator: Operator;
  readonly journal: ClientJournal;
  private readonly parts: Parts;

  constructor(parts: Parts, journal: ClientJournal) {
    this.parts = parts;
    this.operator = parts.operator;
    this.journal = journal;
  }

  async observe(signal: AbortSignal): Promise<Observation> {
    return this.describe(await this.operator.look(signal), signal);
  }

  async act(text: string, signal: AbortSignal): Promise<ActResult> {
    const { operator, prompts } = this.parts;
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
      results = [{ call: '', ok: false, says: [operator.admit(advice)] }];
    }
    const told = results.map(({ call, ok, says }) => ({ call, ok, says }));
    const effects = prompts.render(message('mcp/effects', { results: told }));
    const screen = await (results.at(-1)?.bound ? operator.current(signal) : operator.look(signal));
    return { ok: results.every(({ ok }) => ok), effects, ...(await this.describe(screen, signal)) };
  }

  /** As `act`, and as a step in the journal. */
  async record(text: string, signal: AbortSignal): Promise<ActResult> {
    return this.journal.step(await this.operator.current(signal), () => this.act(text, signal));
  }

  private async describe(screen: Screen, signal: AbortSignal): Promise<Observation> {
    const { operator, prompts, settings } = this.parts;
    const unreadable = operator.blindness && prompts.render(operator.blindness);
    const reader = { eyesight: COMMON_EYESIGHT, points: false };
    const { image, says = [] } = settings.vision === 'on' ? await operator.illustrate(screen, reader, signal) : {};
    const noPicture = !image && says[0] && prompts.render(says[0]);
    return {
      screen,
      text: [printScreen(screen), unreadable, noPicture].filter(Boolean).join('\n'),
      ...(unreadable && { unreadable }),
      ...(image && { picture: Buffer.from(image.png, 'base64') }),
      ...(noPicture && { noPicture }),
    };
  }
}
