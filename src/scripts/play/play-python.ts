import { callFromPython, screenVariables } from '../../agent/strategies/code-values.ts';
import { type Action, signatureOf } from '../../core/action.ts';
import { ErrandError } from '../../core/errors.ts';
import { printedText } from '../../sandbox/describe-cell.ts';
import type { Loss } from '../../sandbox/interpreter.ts';
import { type HostFunction, Sandbox, type SandboxOptions } from '../../sandbox/sandbox.ts';
import { didYouMean } from '../../util/nearest.ts';
import { nameOf, type Script } from '../script/script.ts';
import { Misfit } from './misfit.ts';
import type { Played } from './played.ts';
import type { Player } from './player.ts';
import PREFLIGHT from './preflight.py';

const LOSSES: Record<Loss, string> = {
  time: 'It computed for too long. Raise --python-time.',
  memory: 'It used too much memory.',
  size: 'It made a call that is too large.',
  crash: 'It ended the interpreter.',
};

const NOT_COLLECTING = ' Say where its rows go: --out FILE or, in a batch, --collect.';
/** Why a call that exists is not on offer. */
const SWITCHED_OFF = new Map([
  ['type_secret', ' No secret is set: see "errand secrets".'],
  ['collect', NOT_COLLECTING],
  ['collect_table', NOT_COLLECTING],
]);

/** Finds a slip in the script before any of it is done. */
async function preflight(sandbox: Sandbox, script: Script, functions: HostFunction[], signal: AbortSignal) {
  const { echo } = await sandbox.run(
    { code: PREFLIGHT, functions, variables: () => ({ _source: script.source }) },
    signal,
  );
  if (!echo?.head) return;
  const { line, syntax, name } = JSON.parse(echo.head);
  const known = [...functions.map((one) => one.name), 'control'];
  const advice = SWITCHED_OFF.get(name) ?? didYouMean(name ?? '', known);
  throw new ErrandError('input', `${nameOf(script)}:${line}: ${syntax ?? `"${name}" is not defined.${advice}`}`);
}

/** Runs a script in the sandbox, with the functions and the `screen` of the code strategy, and a script's own. */
export async function playPython(script: Script, player: Player, options: SandboxOptions): Promise<Played> {
  const { signal } = player.steps;
  let misfit: Misfit | undefined;
  const offer = (action: Action): HostFunction => ({
    name: action.name,
    signature: signatureOf(action),
    async call(args, keywords) {
      try {
        const value = await player.call(callFromPython(action, args, keywords));
        return player.ending ? { halt: true } : { value };
      } catch (error) {
        if (!(error instanceof Misfit)) throw error;
        misfit = error;
        return { error: error.message };
      }
    },
  });
  const variables = screenVariables(() => player.steps.current());

  const sandbox = new Sandbox(options);
  try {
    const functions = player.actions.map(offer);
    await preflight(sandbox, script, functions, signal);
    const result = await sandbox.run({ code: script.source, functions, variables }, signal);
    const { error, lost } = result;
    const output = printedText(result.output);
    if (lost) return { output, stop: { line: 0, cause: LOSSES[lost] } };
    if (!error || (error.type === 'SystemExit' && /^0?$/.test(error.text))) return { output };
    const own = error.type === 'KeyboardInterrupt' ? LOSSES.time : [error.type, error.text].filter(Boolean).join(': ');
    return { output, stop: { line: error.line, cause: (error.type === 'ActionError' && misfit) || own } };
  } finally {
    await sandbox.close();
  }
}
