import type { CallResult } from '../agent/call-result.ts';
import type { Operator } from '../agent/operator.ts';
import { RunOver } from '../agent/run-over.ts';
import { ActionError, ErrandError } from '../core/errors.ts';
import { type Message, message } from '../core/message.ts';
import { COMMON_EYESIGHT } from '../core/model.ts';
import { parseCalls } from '../core/parse-calls.ts';
import { parseReply } from '../core/parse-reply.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { Extraction } from '../extensions/data/extract/extract-data.ts';
import type { Parts } from './assembly.ts';
import { ShownScreens } from './brief/shown-screens.ts';
import type { ClientJournal } from './client-journal.ts';

const MAX_CALLS = 100;
const NEEDS_USER = 'errors/needs-user';

const withNotes = (
  printed: string,
  notes: { unreadable?: string | undefined; ocrNote?: string | undefined; noPicture?: string | false | undefined },
) => [printed, notes.unreadable, notes.ocrNote, notes.noPicture].filter(Boolean).join('\n');

export interface Observation {
  screen: Screen;
  /** The screen as a model reads it. */
  text: string;
  /** Why the screen is empty, if it could not be read. */
  unreadable?: string;
  /** What there is to know of the text that was read from pixels, or why there is none. */
  ocrNote?: string;
  /** Under `vision: 'on'`: a PNG with a numbered box on each control, or else why there is none. The call `screenshot()` gives a plain one. */
  picture?: Uint8Array;
  noPicture?: string;
}

export interface ActResult extends Observation {
  /** False if a call failed; those after it were not made. */
  ok: boolean;
  /** What each call changed, or its error. */
  effects: string;
}

/** What a client that is a model reads, through MCP or the shell. */
export interface Reply {
  ok: boolean;
  /** A call was refused because somebody would have to be asked. */
  needsUser?: boolean;
  text: string;
  picture?: Uint8Array | undefined;
}

type Told = Pick<CallResult, 'call' | 'ok' | 'says' | 'bound' | 'value'>;

/** Without the lists of what came and went, for a call whose screen follows. */
const briefly = (result: Told): Told => ({
  ...result,
  says: result.says.map((said) =>
    said.prompt === 'effects/changed' ? message(said.prompt, { ...said.vars, brief: true }) : said,
  ),
});

/** Looks and calls for a client, such as a program or a model at the other end of MCP. No agent is involved. */
export class Client {
  readonly operator: Operator;
  readonly journal: ClientJournal;
  private readonly parts: Parts;
  private readonly shown: ShownScreens;

  constructor(parts: Parts, journal: ClientJournal) {
    this.parts = parts;
    this.operator = parts.operator;
    this.journal = journal;
    this.shown = new ShownScreens(parts.prompts);
  }

  async observe(signal: AbortSignal): Promise<Observation> {
    return this.describe(await this.operator.look(signal), signal);
  }

  async act(text: string, signal: AbortSignal): Promise<ActResult> {
    const { results: _, ...result } = await this.perform(text, signal);
    return result;
  }

  async extract(instruction: string, schema: object | undefined, signal: AbortSignal): Promise<Extraction> {
    const { extractData } = await import('../extensions/data/extract/extract-data.ts');
    return extractData(this.parts, instruction, schema, signal).catch(this.throwInWords);
  }

  screenshot(): Promise<Uint8Array> {
    return this.operator.screenshot().catch(this.throwInWords);
  }

  evaluate(expression: string): Promise<unknown> {
    return this.operator.evaluate(expression).catch(this.throwInWords);
  }

  /** The whole screen, or the part of it around one control. */
  async show(id: number | undefined, signal: AbortSignal): Promise<Reply> {
    const seen = await this.observe(signal);
    const printed = id === undefined ? this.shown.whole(seen.screen) : this.shown.part(seen.screen, id);
    if (printed === undefined) return { ok: false, text: this.render(message('mcp/no-part', { id })) };
    return { ok: true, text: withNotes(printed, seen), picture: seen.picture };
  }

  /** Makes calls as a step of a run in the journal, and tells only what the client has not read yet. */
  async reply(calls: string, whole: boolean | undefined, signal: AbortSignal): Promise<Reply> {
    const done = await this.journal.step(await this.operator.current(signal), () => this.perform(calls, signal));
    const { ok, screen, results, picture } = done;
    const last = results.at(-1);
    const isReport = ok && last?.bound?.action.does === 'report';
    const effects =
      whole || isReport ? done.effects : this.tell(results.map((one) => (one === last ? briefly(one) : one)));
    const printed = whole ? this.shown.whole(screen) : isReport ? '' : this.shown.brief(screen, effects);
    const needsUser = last?.says[0]?.prompt === NEEDS_USER;
    return { ok, needsUser, text: `${effects}\n\n${withNotes(printed, done)}`.trimEnd(), picture };
  }

  /** Something else is about to use the surface, so the run so far ends and no screen is taken as known. */
  startAfresh(): void {
    this.journal.end();
    this.operator.forget();
    this.shown.forget();
  }

  private async perform(text: string, signal: AbortSignal): Promise<ActResult & { results: Told[] }> {
    const { operator, prompts } = this.parts;
    prompts.refresh();
    let results: Told[];
    try {
      const calls = /^\s*<(action|thought)>/.test(text) ? parseReply(text).calls : parseCalls(text);
      if (calls.length === 0) throw new ActionError(message('errors/empty-action'));
      results = await operator.performAll(calls, signal, MAX_CALLS);
    } catch (error) {
      if (!(error instanceof ActionError || error instanceof RunOver)) throw error;
      const advice = error instanceof RunOver ? message(NEEDS_USER, { question: error.message }) : error.advice;
      results = [{ call: '', ok: false, says: [operator.admit(advice)] }];
    }
    const effects = this.tell(results);
    const screen = await (results.at(-1)?.bound ? operator.current(signal) : operator.look(signal));
    const picture = results.map(({ value }) => value).findLast((value) => value instanceof Uint8Array);
    const seen = { ...(await this.describe(screen, signal)), ...(picture && { picture }) };
    return { ok: results.every(({ ok }) => ok), effects, results, ...seen };
  }

  private tell(results: Told[]): string {
    const told = results.map(({ call, ok, says }) => ({ call, ok, says }));
    return this.parts.prompts.render(message('mcp/effects', { results: told }));
  }

  /** An `ActionError` only names a prompt, which tells a program or a person nothing. */
  private readonly throwInWords = (error: unknown): never => {
    throw error instanceof ActionError ? new ErrandError('input', this.render(error.advice)) : error;
  };

  private render(said: Message): string {
    return this.parts.prompts.render(this.operator.redact(said));
  }

  private async describe(screen: Screen, signal: AbortSignal): Promise<Observation> {
    const { operator, prompts, settings } = this.parts;
    const unreadable = operator.blindness && prompts.render(operator.blindness);
    const ocrNote = operator.ocrNote && prompts.render(operator.ocrNote);
    const reader = { eyesight: COMMON_EYESIGHT, points: false };
    const { image, says = [] } = settings.vision === 'on' ? await operator.illustrate(screen, reader, signal) : {};
    const noPicture = !image && says[0] && prompts.render(says[0]);
    return {
      screen,
      text: withNotes(printScreen(screen), { unreadable, ocrNote, noPicture }),
      ...(ocrNote && { ocrNote }),
      ...(unreadable && { unreadable }),
      ...(image && { picture: Buffer.from(image.png, 'base64') }),
      ...(noPicture && { noPicture }),
    };
  }
}
