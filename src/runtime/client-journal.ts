import type { Redaction } from '../agent/redaction.ts';
import { errorText } from '../core/errors.ts';
import { type EventBody, noEvidence } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { CLIENT_MODEL, claimRun, journalWriter, newRunId } from '../runs/journal.ts';
import { rewriteRun } from '../runs/rewrite-run.ts';
import type { Journal } from './assembly.ts';
import type { Setup } from './resources.ts';
import { storedSettings } from './stored-settings.ts';

/** Keeps a client's calls as a run, so that they can be shown, exported and replayed. */
export class ClientJournal implements Journal {
  private readonly setup: Setup;
  private readonly prompts: Prompts;
  private readonly redaction: Redaction;
  private open: { run: string; write: ReturnType<typeof journalWriter>; release(): void } | undefined;
  private steps = 0;
  private isInStep = false;
  private evidence = noEvidence();
  private isAtStart = true;
  private isBroken = false;

  constructor(setup: Setup, prompts: Prompts, redaction: Redaction) {
    this.setup = setup;
    this.prompts = prompts;
    this.redaction = redaction;
  }

  /** Keeps what `work` does as one step. The first step begins the run. */
  async step<Result extends { screen: Screen }>(before: Screen, work: () => Promise<Result>): Promise<Result> {
    if (!this.open) this.attempt(() => this.begin());
    this.steps++;
    this.see(before);
    this.isInStep = true;
    const result = await work().finally(() => {
      this.isInStep = false;
    });
    this.see(result.screen);
    return result;
  }

  /** Only the calls of a step are kept. A question to the grounding model is no part of them. */
  add(event: EventBody): void {
    if (!this.isInStep || event.type === 'asked' || event.type === 'replied') return;
    if (event.type === 'called')
      this.evidence.sent.push(...(event.sent ?? []).map((one) => ({ step: this.steps, ...one })));
    this.write(event);
  }

  rewrite(change: (text: string) => string): void {
    if (this.open) rewriteRun(this.setup.environment.places.home, this.open.run, change);
  }

  /** Later calls begin another run, from wherever the surface is by then. */
  end(): void {
    if (this.open) {
      const { run, release } = this.open;
      this.write({
        type: 'ended',
        result: { run, status: 'done', answer: '', evidence: this.evidence, steps: this.steps, usage: NO_USAGE },
      });
      release();
    }
    this.open = undefined;
    this.steps = 0;
    this.evidence = noEvidence();
    this.isAtStart = false;
  }

  private see(screen: Screen): void {
    this.write({ type: 'observed', location: screen.location, screen: printScreen(screen) });
  }

  private write(event: EventBody): void {
    this.attempt(() => this.open?.write({ ...this.redaction.scrub(event), at: Date.now(), step: this.steps }));
  }

  private begin(): void {
    const { settings, environment } = this.setup;
    const run = newRunId();
    this.open = {
      run,
      release: claimRun(environment.places.home, run),
      write: journalWriter(environment.places.home, run),
    };
    const stored = this.redaction.redact(storedSettings(this.isAtStart ? settings : { ...settings, url: undefined }));
    const opening = { run, task: 'Calls from a client', model: CLIENT_MODEL, promptVersion: this.prompts.version() };
    this.write({ type: 'started', ...opening, ...stored });
  }

  /** The calls matter more than their record, so a full disk costs only that. */
  private attempt(work: () => void): void {
    try {
      if (!this.isBroken) work();
    } catch (error) {
      this.isBroken = true;
      this.setup.environment.reporter.notice(`Calls are no longer kept as a run. ${errorText(error)}`);
    }
  }
}
