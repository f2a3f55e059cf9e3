import { ErrandError } from '../core/errors.ts';
import { fill } from '../core/placeholders.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import type { Perform, RunRequest } from '../runtime/run-request.ts';
import { playScript } from './play/play-script.ts';
import { nameOf, type Script, valuesOf, withValues } from './script/script.ts';

interface Playing {
  values?: Record<string, string> | undefined;
  heal?: boolean | undefined;
  /** It ends before the call on this line, or before any send. */
  rehearsesTo?: number | undefined;
}

/** A value may be a whole address, or its start. Anywhere else in one it is only text. */
function addressOf({ url }: Script, values: Record<string, string>): string | undefined {
  const [, start = '', rest = ''] = /^(\{\{[^}]*\}\})?(.*)$/s.exec(url ?? '') ?? [];
  return fill(start, values) + fill(rest, values, encodeURIComponent) || undefined;
}

/** The request to play a script. `given` wins over the script's header. */
export function scriptRequest(
  written: Script,
  { values = {}, heal = false, rehearsesTo }: Playing,
  given: RunOptions,
): RunRequest {
  const script = withValues(written, values);
  const { path, surface, viewport, task } = script;
  if (heal && !task) {
    throw new ErrandError('input', `--heal needs to know the task. Start ${nameOf(script)} with "# task: …".`);
  }
  const all = valuesOf(script);
  const perform: Perform = (parts, agent) => {
    parts.run.emit({ type: 'scripted', source: written.source, path, values: parts.operator.redact(values), heal });
    return playScript({ written, script, heal, rehearsesTo, hasSignIn: Boolean(given.hooks?.signIn) })(parts, agent);
  };
  const header = mergeOptions<RunOptions>({}, { url: addressOf(script, all), surface, viewport });
  // Nothing is learnt from steps that nobody chose.
  const hooks = { ...given.hooks, isUnattended: true };
  const options = { ...mergeOptions(header, given), hooks, learn: false, freezeMemory: true };
  return {
    task: task ? fill(task, all) : `Replay ${nameOf(script)}`,
    options,
    script: { heal },
    perform,
  };
}
