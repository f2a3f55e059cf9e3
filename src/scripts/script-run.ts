import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ErrandError, errorText } from '../core/errors.ts';
import { fill } from '../core/placeholders.ts';
import type { ExtensionDefinition } from '../extensions/common/extension-host.ts';
import { readJournal } from '../runs/journal.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import type { Perform, RunRequest } from '../runtime/run-request.ts';
import { writeAtomically } from '../util/files.ts';
import { isFile, isThere } from '../util/paths.ts';
import { playScript } from './play/play-script.ts';
import { nameOf, type Script, valuesOf, withValues } from './script/script.ts';

/** Beside the old script, and never over one that differs: its owner may have edited that. */
function freePath(path: string, source: string): string {
  const stem = path.replace(/(\.mended(-\d+)?)?(\.py)?$/, '');
  for (let number = 1; ; number++) {
    const candidate = `${stem}.mended${number > 1 ? `-${number}` : ''}.py`;
    if (!isThere(candidate) || (isFile(candidate) && readFileSync(candidate, 'utf8') === source)) return candidate;
  }
}

/** Saves the mended script once an agent that took over has finished the task. */
export const mending = (script: Script): ExtensionDefinition => ({
  create: ({ run, places, reporter }) => ({
    async finish(result, steps) {
      if (!run || result.status !== 'done' || steps.length === 0) return;
      const { mendScript } = await import('./export/mend-script.ts');
      const source = mendScript(script, readJournal(places.home, run.id), result);
      if (source === undefined) return;
      const save = (path: string) => {
        writeAtomically(path, source);
        result.mended = path;
      };
      save(join(run.folder, 'mended.py'));
      try {
        if (script.path) save(freePath(script.path, source));
      } catch (error) {
        reporter.notice(errorText(error));
      }
    },
  }),
});

/** A value may be a whole address, or its start. Anywhere else in one it is only text. */
function addressOf({ url }: Script, values: Record<string, string>): string | undefined {
  const [, start = '', rest = ''] = /^(\{\{[^}]*\}\})?(.*)$/s.exec(url ?? '') ?? [];
  return fill(start, values) + fill(rest, values, encodeURIComponent) || undefined;
}

/** The request to play a script. `given` wins over the script's header. */
export function scriptRequest(
  written: Script,
  { values = {}, heal = false }: { values?: Record<string, string> | undefined; heal?: boolean | undefined },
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
    return playScript({ script, heal })(parts, agent);
  };
  const header = mergeOptions<RunOptions>({}, { url: addressOf(script, all), surface, viewport });
  // Nothing is learnt from steps that nobody chose.
  const options = { ...mergeOptions(header, given), learn: false, freezeMemory: true };
  return {
    task: task ? fill(task, all) : `Replay ${nameOf(script)}`,
    options,
    script: { heal },
    perform,
    extensions: [mending(written)],
  };
}
