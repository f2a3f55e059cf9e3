import { accessSync, constants, mkdirSync } from 'node:fs';
import { dirname, isAbsolute, resolve } from 'node:path';
import type { Demonstration, ShownStep } from '../../core/demonstration.ts';
import { ErrandError, errorText, explainFileError } from '../../core/errors.ts';
import type { EventBody, RunEvent, RunResult } from '../../core/events.ts';
import { NO_USAGE } from '../../core/model.ts';
import type { Surface } from '../../core/surface.ts';
import { Secrets } from '../../extensions/secrets/secrets.ts';
import { claimRun, journalWriter, newRunId, PERSON_MODEL } from '../../runs/journal.ts';
import type { RunOptions } from '../../runtime/options.ts';
import type { Resources, Setup } from '../../runtime/resources.ts';
import { goToStart } from '../../runtime/start-address.ts';
import { storedSettings } from '../../runtime/stored-settings.ts';
import { writeAtomically } from '../../util/files.ts';
import { isFolder, isThere } from '../../util/paths.ts';
import { exportRun } from '../export/export-run.ts';
import { traceMark } from '../export/write-marks.ts';
import { hideSecrets } from './hide-secrets.ts';
import { describeStep, eventsOf } from './step-events.ts';

const MAX_STEPS = 1000;
const UNREADABLE = 'No label leads to that text, so a replay cannot read it afresh. Mark only the value after a label.';

export interface RecordOptions extends RunOptions {
  /** The file to write the script to. */
  out?: string | undefined;
  /** The job in words, with the values that will be used, such as "Deactivate Maya Lind". */
  task?: string | undefined;
  /** Names for values, each of which becomes a parameter wherever the job meets it. */
  values?: Record<string, string> | undefined;
  /** Gets all the steps so far, a line each. The latest may still change, as when a click becomes a double click. */
  onSteps?(lines: string[]): void;
}

export interface Recorded {
  /** The script, and the run that it is an export of. Both are absent if the person did nothing. */
  script?: string;
  run?: string;
  steps: number;
  /** What the person did that the script does not. */
  missed: string[];
}

/** What is known of one recording, from which it can be written down at any moment. */
interface Take {
  setup: Setup;
  surface: Surface;
  shown: Demonstration;
  secrets: Secrets;
  options: RecordOptions;
  out: string | undefined;
}

/** A person must not find out after the job that it cannot be saved. */
function checkWritable(path: string): void {
  if (isFolder(path)) throw new ErrandError('input', `${path} is a folder. Give a file, such as job.py.`);
  try {
    mkdirSync(dirname(path), { recursive: true });
    accessSync(isThere(path) ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw explainFileError(error, path);
  }
}

const uploadsOf = (steps: ShownStep[]): string[] =>
  steps
    .flatMap((step) => (step.kind === 'call' && step.call.name === 'upload' ? [step.call.args[1]].flat() : []))
    .map(String);

function journalOf({ setup, surface, shown, secrets, options: { task = '', hooks } }: Take, run: string) {
  const { steps, redact } = hideSecrets(shown.steps(), task, secrets);
  const allowPath = [...new Set(uploadsOf(steps).map((path) => (isAbsolute(path) ? dirname(path) : '.')))];
  const viewport = shown.viewport ?? setup.settings.viewport;
  // A replay of the recording needs neither a window nor the person's own browser.
  const own = { headed: false, cdp: undefined, out: undefined, viewport, allowPath };
  const stored = storedSettings({ ...setup.settings, ...own, ...(hooks?.openSurface && { url: undefined }) });
  const sent = steps.flatMap((one, index) =>
    one.sent.map(({ method, url, status }) => ({ step: index + 1, method, url, status })),
  );
  const evidence = { sent, seen: [] };
  const result: RunResult = { run, status: 'done', answer: '', evidence, steps: steps.length, usage: NO_USAGE };
  const at = Date.now();
  const stamped = (step: number, bodies: EventBody[]) =>
    bodies.map((body): RunEvent => ({ ...redact(body), at, step }));
  const events = [
    ...stamped(0, [{ type: 'started', run, task, model: PERSON_MODEL, promptVersion: '', ...stored }]),
    ...steps.flatMap((step, index) => stamped(index + 1, eventsOf(step, steps[index + 1]?.before, surface.actions))),
    ...stamped(steps.length, [{ type: 'ended', result }]),
  ];
  return { events, count: steps.filter(({ kind }) => kind !== 'gap').length };
}

/** Writes the journal and the script without waiting for anything, so that it can be done as the process exits. */
function writeDown(take: Take): Recorded {
  const { setup, options, out } = take;
  const { places, reporter } = setup.environment;
  const run = newRunId();
  const { events, count } = journalOf(take, run);
  const missed = events.flatMap((event) => (event.type === 'missed' ? event.text : []));
  if (count === 0) return { steps: 0, missed };
  // Neither a bad name nor a full data folder may cost the person their work.
  const spare = <Value>(work: () => Value): Value | undefined => {
    try {
      return work();
    } catch (error) {
      return void reporter.notice(errorText(error));
    }
  };
  spare(() => {
    const release = claimRun(places.home, run);
    events.forEach(journalWriter(places.home, run));
    release();
  });
  const usable = Object.entries(options.values ?? {}).filter(([name, value]) =>
    spare(() => exportRun(events, { [name]: value })),
  );
  const script = exportRun(events, Object.fromEntries(usable));
  try {
    if (out) writeAtomically(out, script);
  } catch (error) {
    throw new ErrandError('setup', `${errorText(error)} "errand runs export ${run}" prints the script.`);
  }
  return { run, script, steps: count, missed };
}

/** Tells the person, on the page and through `onSteps`, what has been taken down. */
function follower({ shown, secrets, options, surface }: Take, onFull: () => void): () => void {
  const told = new Set<string>();
  return () => {
    const { steps, redact } = hideSecrets(shown.steps(), options.task ?? '', secrets);
    const lines = redact(steps.map(describeStep));
    options.onSteps?.(lines);
    for (const [index, step] of steps.entries()) {
      const line = lines[index] ?? '';
      if (step.kind === 'call' || told.has(line)) continue;
      told.add(line);
      const events = eventsOf(step, undefined, surface.actions).map((body) => ({ ...body, at: 0, step: 0 }));
      const isLost = step.kind === 'mark' && step.as === 'result' && !traceMark(events, 1);
      shown.tell(isLost ? UNREADABLE : line);
    }
    if (steps.length >= MAX_STEPS) onFull();
  };
}

/** Records until the signal aborts, or the person closes the tab. */
export async function record(
  resources: Resources,
  options: RecordOptions,
  { signal, onReady }: { signal: AbortSignal; onReady(): void },
): Promise<Recorded> {
  const { task: _task, values: _values, onSteps: _onSteps, out: file, ...given } = options;
  const setup = resources.configure({ headed: true, ...given });
  const { settings, environment } = setup;
  if (settings.surface !== 'browser') throw new ErrandError('input', 'Only a job in a browser can be recorded.');
  if (!settings.url && !settings.cdp && !given.hooks?.openSurface)
    throw new ErrandError('input', 'Say where the job starts, as in: errand record --url shop.test --out job.py');
  const out = file === undefined ? undefined : resolve(environment.places.cwd, file);
  if (out) checkWritable(out);
  const secrets = new Secrets(environment, false);
  await secrets.load(settings, '');
  const surface = await resources.openSurface(setup);
  let follow = (): void => {};
  try {
    const shown = await surface.demonstrate?.(() => follow());
    if (!shown) throw new ErrandError('input', `The ${surface.name} surface cannot be recorded.`);
    await goToStart(surface, setup, signal);
    await shown.begin();
    const take = { setup, surface, shown, secrets, options, out };
    const atExit = () => void writeDown(take);
    process.once('exit', atExit);
    onReady();
    await new Promise<void>((end) => {
      follow = follower(take, () => {
        environment.reporter.notice(`A recording ends at ${MAX_STEPS.toLocaleString('en')} steps.`);
        end();
      });
      void shown.left.then(end);
      signal.addEventListener('abort', () => end());
      if (signal.aborted) end();
    });
    await shown.end();
    process.off('exit', atExit);
    follow();
    return writeDown(take);
  } finally {
    await surface.close();
  }
}
