import type { Ending } from '../../core/action.ts';
import type { Subgoal } from '../../core/events.ts';
import { type Message, message } from '../../core/message.ts';
import { shorten } from '../../util/text.ts';
import { outcomes, subgoalViews } from '../consult.ts';
import type { Dialect } from '../dialect.ts';
import { gatherPrompt } from '../extension.ts';
import { loop } from '../loop.ts';
import type { RunContext } from '../run-context.ts';
import { RunOver } from '../run-over.ts';
import { userText } from '../step-request.ts';
import { inPython } from './code.ts';

const MAX_RESULT_CHARACTERS = 8000;
const SCRIPTS_AT_ONCE = 4;

/** The loop's ending, or why it got stuck. */
export async function loopUntilStuck(
  run: RunContext,
  dialect?: Dialect,
): Promise<Ending | { status: 'stuck'; answer: string }> {
  try {
    return await loop(run, dialect);
  } catch (error) {
    if (!(error instanceof RunOver && error.outcome.cause === 'stuck')) throw error;
    return { status: 'stuck', answer: error.message };
  }
}

/** Runs the loop as the executor, with a clean slate: the steps of earlier subgoals give way to `summary`. */
function execute(run: RunContext, briefing: Message[], summary = '', dialect?: Dialect) {
  const { history } = run;
  if (run.plan.over.length > 0) {
    history.startAfresh(summary);
    run.progress.forgetCalls();
  }
  history.unfinished = 0;
  run.progress.forgive();
  run.operator.forget();
  return loopUntilStuck(
    {
      ...run,
      extensions: [...run.extensions, { prompt: () => ({ briefing }) }],
      modelFor: (role) => run.modelFor(role === 'agent' ? 'executor' : role),
    },
    dialect,
  );
}

async function doOnScreen(run: RunContext, { goal, python }: Subgoal) {
  const part = { task: userText(run.task), outcomes: outcomes(run), future: subgoalViews(run.plan.pending) };
  const work = (dialect?: Dialect) => execute({ ...run, task: goal }, [message('roles/executor', part)], '', dialect);
  const { status, answer } = await (python && run.sandbox ? inPython(run.sandbox, work) : work());
  return { success: status === 'done', message: answer };
}

async function doOffScreen(run: RunContext, { goal }: Subgoal) {
  const screen = await run.operator.current(run.signal);
  const { context } = await gatherPrompt(run.extensions, screen);
  const scripted = await run.offScreen?.(goal, [...outcomes(run), ...context], run.signal);
  return scripted ?? { success: false, message: 'The scripter is switched off.' };
}

/** Does what is ready: one subgoal on the screen and, beside it, those off it. Resolves to the failures' reasons. */
export async function doReadySubgoals(run: RunContext): Promise<string[]> {
  const { plan } = run;
  const onScreen = plan.ready.filter(({ offScreen }) => !offScreen).slice(0, 1);
  const batch = [...plan.ready.filter(({ offScreen }) => offScreen).slice(0, SCRIPTS_AT_ONCE), ...onScreen];
  // Scripts take no steps of their own, and the step limit must still end a run that is made of them.
  if (onScreen.length === 0) run.meter.beginStep();
  plan.begin(batch);
  const over = new AbortController();
  const sharing = { ...run, signal: AbortSignal.any([run.signal, over.signal]) };
  const work = batch.map(async (subgoal) => {
    const outcome = await (subgoal.offScreen ? doOffScreen : doOnScreen)(sharing, subgoal);
    const report = run.operator.redact(outcome.message);
    const cut = report.length > MAX_RESULT_CHARACTERS ? ` ${run.prompts.render(message('plan/report-cut'))}` : '';
    const result = shorten(report, MAX_RESULT_CHARACTERS) + cut;
    plan.end(subgoal, outcome.success, result);
    return outcome.success ? [] : [result];
  });
  try {
    return (await Promise.all(work)).flat();
  } finally {
    over.abort();
    await Promise.allSettled(work);
  }
}

/** With no subgoal left, the executor takes up the task itself, and its `done` is the run's. */
export function conclude(run: RunContext) {
  const [told] = outcomes(run);
  return execute(run, told ? [message('plan/conclude')] : [], told && run.prompts.render(told));
}
