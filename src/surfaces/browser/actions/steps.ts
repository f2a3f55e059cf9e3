import type { Effect } from '../../../core/action.ts';
import type { BrowserState } from '../browser-state.ts';
import { ProtocolError } from '../cdp/connection.ts';
import { DialogOpened, fault } from '../faults.ts';
import { perform } from '../perform.ts';

/** Another page has come, or a dialog has stopped this one, so the remaining steps no longer apply. */
class CutShort extends Error {}

interface OpenStep {
  end(): void;
  fail(error: unknown): void;
  effect: Promise<Effect>;
}

/** A call that lets the page settle on the way, as between typing a text, reading it back and pressing Enter. */
export class Steps {
  /** What to tell if the call is cut short from here on. While it is absent, that is a failure. */
  ifCutShort: Effect | undefined;
  readonly #state: BrowserState;
  readonly #signal: AbortSignal;
  #effect: Effect = {};
  #open: OpenStep | undefined;

  constructor(state: BrowserState, signal: AbortSignal) {
    this.#state = state;
    this.#signal = signal;
  }

  /** Does `work`, with a first step begun, and gives the effect of all its steps. */
  async run(work: () => Promise<void>): Promise<Effect> {
    try {
      await this.begin();
      await work();
      await this.settle();
    } catch (error) {
      const step = this.#open;
      step?.fail(error);
      // `perform` passes the error on, unless a dialog or another page explains it.
      if (step) this.add(await step.effect);
      else if (![CutShort, DialogOpened, ProtocolError].some((kind) => error instanceof kind)) throw error;
      if (!this.ifCutShort) throw fault('cut-short');
      this.add(this.ifCutShort);
    }
    return this.#effect;
  }

  /** Begins a step, unless one is under way. What input sets off is waited for only within a step. */
  async begin(): Promise<void> {
    if (this.#open) return;
    this.#open = await new Promise<OpenStep>((begun, failed) => {
      const effect: Promise<Effect> = perform(
        this.#state,
        this.#signal,
        () => new Promise((end, fail) => begun({ end: () => end(undefined), fail, effect })),
      );
      effect.catch(failed);
    });
  }

  /** Ends the step, and waits for all that it started. */
  async settle(): Promise<void> {
    const step = this.#open;
    if (!step) return;
    this.#open = undefined;
    step.end();
    this.add(await step.effect);
    if (this.#effect.navigated || this.#state.tabs.current?.dialog) throw new CutShort();
  }

  /** A last step, which may well lead to another page. */
  async finishWith(act: () => Promise<unknown>): Promise<void> {
    await this.begin();
    this.ifCutShort = {};
    await act();
  }

  add({ says = [], ...flags }: Effect): void {
    const known = new Set(this.#effect.says?.map((said) => JSON.stringify(said)));
    const fresh = says.filter((said) => !known.has(JSON.stringify(said)));
    this.#effect = { ...this.#effect, ...flags, says: [...(this.#effect.says ?? []), ...fresh] };
  }
}
