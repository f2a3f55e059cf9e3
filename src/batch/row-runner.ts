import { ActionError, ErrandError, errorText, explainFileError } from '../core/errors.ts';
import { noEvidence, type RunResult } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Run } from '../runtime/start-run.ts';
import { parseScript, readScript, type Script, valuesOf } from '../scripts/script/script.ts';
import { userAddress } from '../surfaces/browser/visit.ts';
import type { Values } from './rows/table.ts';
import { type RowStarter, SharedSignIn, type SignInSource } from './shared-sign-in.ts';
import { fillAddress, fillText } from './template.ts';
import { watchingRow } from './watch-row.ts';
import type { Work } from './work.ts';

/** How often a row that is signed out is started, with a new sign-in each time. */
const MAX_STARTS = 3;
/** After so many rows on end that were signed out, it is no accident. */
const MAX_SIGNED_OUT = 3;

interface RowOptions extends RunOptions {
  /** The row's run has done nothing, so it is not to be resumed. */
  forget(): void | Promise<void>;
}

/** A run that a row began and did not finish. */
export interface Unfinished {
  run: string;
  journal: string;
}

/** The result of a row that no run gave one. */
export const failure = (answer: string, run = ''): RunResult => ({
  run,
  status: 'failed',
  answer,
  evidence: noEvidence(),
  steps: 0,
  usage: NO_USAGE,
});

function checkAddress(template: string | undefined, values: Values): void {
  if (!template) return;
  const address = fillAddress(template, values);
  // The user gave the template, but a row may be anybody's.
  if (/^https?:$/.test(userAddress(address).protocol) || !template.startsWith('{{')) return;
  throw new ErrandError('input', `A row may give only an http or https address, not "${address}".`);
}

/** A row's own values have been checked, so unless its page or browser failed, no row could start. */
function blameSetup(error: unknown): never {
  const isShared = error instanceof ErrandError && error.kind !== 'surface' && !(error.cause instanceof ActionError);
  throw isShared ? new ErrandError('setup', error.message) : error;
}

function blameSignIn(error: unknown): never {
  throw new ErrandError('setup', errorText(error));
}

/** Does rows, any number at once. Once one has mended the script, the later ones replay the mended one. */
export class RowRunner {
  private readonly errand: RowStarter;
  private readonly work: Work;
  private readonly signIn: SharedSignIn;
  private script: Script | undefined;
  private signedOutRows = 0;

  constructor(errand: RowStarter, work: Work, signIn: SignInSource) {
    this.signIn = new SharedSignIn(errand, work, signIn);
    this.errand = errand;
    this.work = work;
    this.script = work.script === undefined ? undefined : parseScript(work.script, work.scriptPath);
  }

  /** A row that cannot start has failed. The error `setup` says that it is still to do, and that no row can be done. */
  async run(inputs: Values, earlier: Unfinished | undefined, { forget, ...options }: RowOptions): Promise<RunResult> {
    const { canRenew, isInUse } = this.signIn;
    const isSpent = () => this.signedOutRows >= (isInUse && !canRenew ? 1 : MAX_SIGNED_OUT);
    if (isSpent()) return this.stopSignedOut();
    for (let start = 1; ; start++) {
      const result = await this.attempt(inputs, start === 1 ? earlier : undefined, options);
      const isUntouched = result.signedOut && !result.mayHaveActed;
      if (isUntouched && canRenew && start < MAX_STARTS) {
        await forget();
        continue;
      }
      this.signedOutRows = result.signedOut ? this.signedOutRows + 1 : 0;
      if (!isUntouched || !isSpent()) return result;
      await forget();
      return this.stopSignedOut();
    }
  }

  private stopSignedOut(): RunResult {
    // A worker may be given the same batch again.
    this.signedOutRows = 0;
    const advice = this.signIn.canRenew
      ? 'The script of --sign-in has run, and did not help. Check it'
      : 'Renew or give its sign-in (--as), or give a script that signs in (--sign-in)';
    const answer = `The batch has stopped, as it is signed out. ${advice}, and run this again to go on.`;
    return { ...failure(answer), cause: 'error', error: 'setup', signedOut: true };
  }

  private async attempt(inputs: Values, earlier: Unfinished | undefined, options: RunOptions): Promise<RunResult> {
    try {
      const signIn = await this.signIn.current(options).catch(blameSignIn);
      const { extensions = [] } = options.hooks ?? {};
      // A script that is played from its start watches itself.
      const watching = this.script && !earlier ? [] : [watchingRow];
      const hooks = { ...options.hooks, signIn, extensions: [...extensions, ...watching] };
      const result = await this.start(inputs, earlier, { ...options, hooks }).result.catch(blameSetup);
      if (result.signedOut) this.signIn.expire(signIn);
      if (result.mended && result.status === 'done') this.script = readScript(result.mended);
      // A script that is refused before its first call is refused for every row.
      return this.script && result.error === 'input' && result.steps === 0 ? { ...result, error: 'setup' } : result;
    } catch (thrown) {
      if (options.signal?.aborted) return { ...failure(''), status: 'stopped', cause: 'interrupted' };
      const error = explainFileError(thrown);
      const kind = error instanceof ErrandError ? error.kind : 'internal';
      return { ...failure(errorText(error), earlier?.run), cause: 'error', error: kind };
    }
  }

  private start(inputs: Values, earlier: Unfinished | undefined, more: RunOptions): Run {
    const { errand, script, work } = this;
    const options = { ...more, url: work.url && fillAddress(work.url, inputs) };
    checkAddress(work.url ?? script?.url, { ...(script && valuesOf(script)), ...inputs });
    if (earlier) return errand.resume(earlier.run, { ...options, journal: earlier.journal, heal: work.heal });
    if (!script) return errand.start(fillText(work.task ?? '', inputs), options);
    const values = Object.entries(inputs).filter(([name]) => script.parameters.some((one) => one.name === name));
    return errand.play(script, { ...options, values: Object.fromEntries(values), heal: work.heal });
  }
}
