import { ActionError, ErrandError, errorText, explainFileError } from '../core/errors.ts';
import { noEvidence, type RunResult } from '../core/events.ts';
import { NO_USAGE } from '../core/model.ts';
import type { Errand } from '../errand.ts';
import type { RunOptions } from '../runtime/options.ts';
import type { Run } from '../runtime/start-run.ts';
import { parseScript, readScript, type Script, valuesOf } from '../scripts/script/script.ts';
import { userAddress } from '../surfaces/browser/visit.ts';
import type { Values } from './rows/table.ts';
import { fillAddress, fillText } from './template.ts';
import type { Work } from './work.ts';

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

/** Does rows, any number at once. Once one has mended the script, the later ones replay the mended one. */
export class RowRunner {
  private readonly errand: Errand;
  private readonly work: Work;
  private script: Script | undefined;

  constructor(errand: Errand, work: Work) {
    this.errand = errand;
    this.work = work;
    this.script = work.script === undefined ? undefined : parseScript(work.script, work.scriptPath);
  }

  /** Never rejects: a row that cannot start has failed. */
  async run(inputs: Values, earlier: Unfinished | undefined, options: RunOptions): Promise<RunResult> {
    try {
      const result = await this.start(inputs, earlier, options).result.catch(blameSetup);
      if (result.mended && result.status === 'done') this.script = readScript(result.mended);
      // A script that is refused before its first call is refused for every row.
      return this.script && result.error === 'input' && result.steps === 0 ? { ...result, error: 'setup' } : result;
    } catch (thrown) {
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
