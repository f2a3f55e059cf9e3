import { ErrandError } from '../../core/errors.ts';
import type { EventOf, RunEvent } from '../../core/events.ts';
import {
  claimRun,
  isFromSidePanel,
  isHandMade,
  isOpening,
  journalPath,
  readJournal,
  runOfJournal,
} from '../../runs/journal.ts';
import { findRun } from '../../runs/list-runs.ts';
import { recordedCalls } from '../../runs/recorded-calls.ts';
import type { RunOptions } from '../../runtime/options.ts';
import type { Resources } from '../../runtime/resources.ts';
import { type RunRequest, SCRIPT_MODEL } from '../../runtime/run-request.ts';
import type { Run } from '../../runtime/start-run.ts';
import { isPortable } from '../../runtime/stored-settings.ts';
import { writeAtomically } from '../../util/files.ts';
import { recordedOptions } from '../recorded-options.ts';
import { goOn } from './go-on.ts';
import { resumedScript } from './resume-script.ts';
import { lastPageSend, unsureCalls } from './unsure-calls.ts';

export interface ResumeOptions<Data = unknown> extends RunOptions<Data> {
  /** The answer to the question that the run ended on, or anything else that the agent should know. */
  message?: string;
  /** Where to go on, if not at the run's last address. */
  at?: string;
  /** @internal The text of the run's journal, from another machine. Its paths, programs and model are not taken. */
  journal?: string;
  /** Lets the agent finish a script's run. */
  heal?: boolean;
}

type Starter = (request: RunRequest) => Run;

const noStart = (run: string): ErrandError =>
  new ErrandError(
    'input',
    `The journal of run ${run} has lost its start, so it cannot be resumed. Run the task again.`,
  );

function checkCopy(run: string, journal: string): string {
  if (runOfJournal(journal) !== run) throw noStart(run);
  return run;
}

const finished = (ended: EventOf<'ended'>): Run => ({
  id: ended.result.run,
  result: Promise.resolve(ended.result),
  steer() {},
  stop() {},
  async *[Symbol.asyncIterator]() {
    yield ended;
  },
});

function goOnFrom(past: RunEvent[], resources: Resources, options: ResumeOptions, start: Starter): Run | undefined {
  const { message, at, journal, heal, ...given } = options;
  const [opening, last] = [past.findLast(isOpening), past.at(-1)];
  if (!opening || past[0]?.type !== 'started') return undefined;
  if (isHandMade(opening.model)) {
    const advice = `"errand replay ${opening.run}" makes them again.`;
    throw new ErrandError(
      'input',
      `Run ${opening.run} is of calls from a client, with no task to go on with. ${advice}`,
    );
  }
  if (last?.type === 'ended' && last.result.status === 'done') {
    resources.environment.reporter.notice(`Run ${opening.run} is already done. This was its answer.`);
    return finished(last);
  }
  if (isFromSidePanel(opening) && !(given.cdp ?? given.as ?? opening.settings.as)) {
    throw new ErrandError(
      'input',
      `Run ${opening.run} worked in your own browser, where you are signed in. Ask the side panel to go on with it.`,
    );
  }
  const unsure = recordedCalls(past).filter(({ calling, called }) => calling?.sends && !called);
  const scripted = past.find((event) => event.type === 'scripted');
  const extensions = [unsureCalls(unsure, scripted ? undefined : lastPageSend(past))];
  const perform = goOn({ message, at });
  if (!scripted && past[0].model === SCRIPT_MODEL) return undefined;
  // A mended script is saved beside its file, which on another machine may be any other.
  const script = scripted && (journal === undefined ? scripted : { ...scripted, path: undefined });
  if (script) given.hooks = { ...given.hooks, isUnattended: true };
  return start({
    task: opening.task,
    options: recordedOptions(resources, opening, given, journal === undefined ? () => true : isPortable),
    past,
    extensions,
    ...(script ? resumedScript(past, script, heal ?? script.heal, perform) : { perform }),
  });
}

/** Goes on with a run in its own journal. One that is done gives its result again. */
export function resumeRun(resources: Resources, name: string, options: ResumeOptions, start: Starter): Run {
  const { home } = resources.environment.places;
  const { journal } = options;
  const id = journal === undefined ? findRun(home, name) : checkCopy(name, journal);
  const release = claimRun(home, id);
  try {
    if (journal !== undefined) writeAtomically(journalPath(home, id), journal, 0o600);
    const run = goOnFrom(readJournal(home, id), resources, options, start);
    if (!run) throw noStart(id);
    run.result.then(release, release);
    return run;
  } catch (error) {
    release();
    throw error;
  }
}
