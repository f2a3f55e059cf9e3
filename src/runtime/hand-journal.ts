import type { Operator } from '../agent/operator.ts';
import { storedSettings } from '../config/stored-settings.ts';
import { errorText } from '../core/errors.ts';
import { type EventBody, noEvidence } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { Prompts } from '../prompts/prompts.ts';
import { claimRun, HAND_MODEL, journalWriter, newRunId } from '../runs/journal.ts';
import { rewriteRun } from '../runs/rewrite-run.ts';
import type { Setup } from './resources.ts';

/** Keeps calls that were made by hand as a run, so that they can be shown, exported and replayed. */
export class HandJournal {
  private readonly setup: Setup;
  private readonly prompts: Prompts;
  private readonly operator: Operator;
  private open: { run: string; write: ReturnType<typeof journalWriter>; release(): void } | undefined;
  private step = 0;
  private evidence = noEvidence();
  private isAtStart = true;
  private isBroken = false;

  constructor(setup: Setup, prompts: Prompts, operator: Operator) {
    this.setup = setup;
    this.prompts = prompts;
    this.operator = operator;
  }

  /** The first step begins the run. */
  beginStep(screen: Screen): void {
    if (!this.open) this.attempt(() => this.begin());
    this.step++;
    this.see(screen);
  }

  see(screen: Screen): void {
    this.add({ type: 'observed', location: screen.location, screen: printScreen(screen) });
  }

  add(body: EventBody): void {
    if (body.type === 'called')
      this.evidence.sent.push(...(body.sent ?? []).map((one) => ({ step: this.step, ...one })));
    this.attempt(() => this.open?.write({ ...this.operator.scrub(body), at: Date.now(), step: this.step }));
  }

  rewrite(change: (text: string) => string): void {
    if (this.open) rewriteRun(this.setup.environment.places.home, this.open.run, change);
  }

  /** Later calls begin another run, from wherever the surface is by then. */
  end(): void {
    if (this.open) {
      const { run, release } = this.open;
      this.add({
        type: 'ended',
        result: { run, status: 'done', answer: '', evidence: this.evidence, steps: this.step, usage: NO_USAGE },
      });
      release();
    }
    this.open = undefined;
    this.step = 0;
    this.evidence = noEvidence();
    this.isAtStart = false;
  }

  private begin(): void {
    const { settings, environment } = this.setup;
    const run = newRunId();
    this.open = {
      run,
      release: claimRun(environment.places.home, run),
      write: journalWriter(environment.places.home, run),
    };
    const stored = this.operator.redact(storedSettings(this.isAtStart ? settings : { ...settings, url: undefined }));
    const opening = { run, task: 'Calls made by hand', model: HAND_MODEL, promptVersion: this.prompts.version() };
    this.add({ type: 'started', ...opening, ...stored });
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
