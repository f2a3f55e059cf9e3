import { existsSync } from 'node:fs';
import { relative } from 'node:path';
import { ErrandError } from '../core/errors.ts';
import type { RunEvent, RunResult } from '../core/events.ts';
import { fill } from '../core/placeholders.ts';
import type { ErrandOptions } from '../runtime/options.ts';
import type { Workspace } from '../runtime/workspace.ts';
import { parseScript, valuesOf } from '../scripts/script/script.ts';
import { scriptRequest } from '../scripts/script-run.ts';
import { readText, writeAtomically } from '../util/files.ts';
import { scriptOfStep, scriptPath } from './kept-step.ts';

export interface TestOptions extends ErrandOptions {
  /** Whether a model may work out a new step and heal a broken one. By default it may, unless `CI` is set. */
  update?: boolean;
}

/** What a test gets as `errand`. */
export interface TestErrand extends Pick<Workspace, 'act' | 'extract' | 'observe' | 'run' | 'screenshot'> {
  /**
   * Does a step that is given in plain language, and throws unless it is done. A model works it out once, and from then
   * on its script is played. `values` fill the `{{ name }}` in `task`, and may differ from one time to the next.
   */
  step(task: string, values?: Record<string, string>): Promise<RunResult>;
}

/** @internal */
export interface TestPlace {
  file: string;
  name: string;
  /** Tells the developer that a script was written or changed. */
  note(text: string): unknown;
}

const isCi = ({ CI }: NodeJS.ProcessEnv): boolean => !['', '0', 'false'].includes(CI ?? '');

/** @internal `log` gets a line for each step and call, for the report of a test that fails. */
export function testErrand(workspace: Workspace, options: TestOptions, place: TestPlace, log: string[]): TestErrand {
  const { update = !isCi(options.env ?? process.env) } = options;
  const uses = new Map<string, number>();

  function logging(events: RunEvent[] = []) {
    return (event: RunEvent): void => {
      events.push(event);
      if (event.type === 'started') log.push(`# ${event.task}`);
      if (event.type === 'called') log.push(`${event.call}\n  ${event.ok ? '' : 'Error: '}${event.text}`);
      if (event.type === 'ended') log.push(`${event.result.status}: ${event.result.answer} (run ${event.result.run})`);
      options.onEvent?.(event);
    };
  }

  async function workOut(path: string, task: string, values: Record<string, string>, site?: string) {
    const events: RunEvent[] = [];
    const result = await workspace.run(fill(task, values), { onEvent: logging(events), skills: false });
    if (result.status !== 'done') return result;
    writeAtomically(path, scriptOfStep(events, values, site));
    await place.note(`Errand wrote ${relative('.', path)}. Read it, and commit it.`);
    return result;
  }

  async function replay(path: string, values: Record<string, string>, site?: string) {
    const script = parseScript(readText(path));
    const given = { ...(site && 'site' in valuesOf(script) && { site }), ...values };
    const request = scriptRequest(script, { values: given, heal: update }, { onEvent: logging() });
    const result = await workspace.launch(request, false).result;
    if (result.status !== 'done' || !result.mended) return result;
    writeAtomically(path, readText(result.mended));
    await place.note(`Errand healed ${relative('.', path)}. Check that the app was meant to change, and commit it.`);
    return result;
  }

  async function step(task: string, values: Record<string, string> = {}): Promise<RunResult> {
    const use = uses.get(task) ?? 0;
    uses.set(task, use + 1);
    const path = scriptPath(place.file, place.name, task, use);
    const isKept = existsSync(path);
    if (!isKept && !update) {
      const advice = `Run the test once outside CI, and commit ${relative('.', path)}.`;
      throw new ErrandError('input', `The step "${task}" has no script yet. ${advice}`);
    }
    const site = /^https?:\/\/[^/]+/.exec((await workspace.observe()).screen.location)?.[0];
    const result = await (isKept ? replay(path, values, site) : workOut(path, task, values, site));
    if (result.status === 'done') return result;
    // The advice to heal is for the command line.
    const reason = result.answer.replace(/ [^.]*--heal[^.]*\./, '');
    throw new Error(
      `The step "${task}" was not done. ${reason}${isKept ? `\nIts script is ${relative('.', path)}.` : ''}`,
    );
  }

  return {
    step,
    run: (task, more) => {
      const onEvent = logging();
      return workspace.run(task, { ...more, onEvent: (event) => [onEvent(event), more?.onEvent?.(event)] });
    },
    async act(calls, signal) {
      const result = await workspace.act(calls, signal);
      log.push(`${calls}\n  ${result.effects}`);
      // In a test, a call that fails unseen would let the next assertion pass for the wrong reason.
      if (!result.ok) throw new Error(result.effects);
      return result;
    },
    extract: workspace.extract,
    observe: workspace.observe,
    screenshot: workspace.screenshot,
  };
}
