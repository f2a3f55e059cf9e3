import type { RowStarter } from '../../batch/shared-sign-in.ts';
import type { Work } from '../../batch/work.ts';
import { mergeOptions, type RunOptions } from '../../runtime/options.ts';
import type { Run } from '../../runtime/start-run.ts';
import { parseScript } from '../../scripts/script/script.ts';
import { Refusal } from '../refusal.ts';
import { optionsOf } from '../run-settings.ts';
import { readStored } from '../scripts/script-store.ts';
import type { Services } from '../services.ts';
import type { Plan } from './batch-store.ts';

function signInSource(services: Services, name: string): string {
  const { source } = readStored(services, name);
  if (/^(?!.*\{\{)./.test(parseScript(source).url ?? '')) return source;
  throw new Refusal(400, `To sign in, the script "${name}" needs an address of its own. Start it with "# url: …".`);
}

/** What a plan comes to, with the scripts as they are now. */
export function workOf(services: Services, plan: Plan): { work: Work; options: RunOptions } {
  const { task, script: name, heal } = plan;
  if ((task === undefined) === (name === undefined)) throw new Refusal(400, 'Choose a script, or write a task.');
  // Rows cannot share the first three, and each has an address of its own.
  const { out: _out, session: _session, saveAs: _saveAs, url: _url, ...options } = optionsOf(services, plan.settings);
  const { url, surface } = services.resources.configure(optionsOf(services, plan.settings)).settings;
  const signIn = plan.signIn && signInSource(services, plan.signIn);
  if (!name) return { work: { task, signIn, url, surface, heal }, options };
  const script = parseScript(readStored(services, name).source);
  if (heal && !script.task) throw new Refusal(400, `To be repaired, "${name}" must start with a line "# task: …".`);
  for (const key of ['surface', 'viewport'] as const) if (script[key]) delete options[key];
  const place = { url: script.url ? undefined : url, surface: script.surface ?? surface };
  return { work: { script: script.source, signIn, ...place, heal }, options };
}

/** Starts each row as a run of the server's, which can be watched, answered and stopped like any other. */
export function rowStarter({ errand, runs }: Services, defaults: RunOptions): RowStarter {
  function live<Data>(task: string, options: RunOptions | undefined, start: (all: object) => Run<Data>): Run<Data> {
    let run: Run<Data> | undefined;
    const begin = (_task: string, all = {}) => {
      run = start(all);
      return run as Run<never>;
    };
    runs.adopt(task, mergeOptions(defaults, options), { start: begin });
    return run as Run<Data>;
  }
  return {
    start: (task, options) => live(task, options, (all) => errand.start(task, all)),
    resume: (id, options) => live(runs.summaryOf(id)?.task ?? '', options, (all) => errand.resume(id, all)),
    play: (script, options) => live('', options, (all) => errand.play(script, all)),
  };
}
