import type { Ending } from '../../core/action.ts';
import type { RunContext } from '../run-context.ts';
import { RunOver } from '../run-over.ts';
import { conclude, doReadySubgoals, loopUntilStuck } from './executor.ts';
import { revisePlan } from './planner.ts';
import type { Strategy } from './strategy.ts';

const MAX_SETBACKS = 3;

async function planAndExecute(run: RunContext, firstTrouble?: string): Promise<Ending> {
  run.plan.inUse = true;
  let trouble = firstTrouble;
  for (let setbacks = 0; setbacks < MAX_SETBACKS; setbacks = trouble === undefined ? 0 : setbacks + 1) {
    run.prompts.refresh();
    const givenUp = await revisePlan(run, trouble);
    if (givenUp) return givenUp;
    if (run.plan.pending.length > 0) {
      const failures = await doReadySubgoals(run);
      trouble = failures.length > 0 ? failures.join(' ') : undefined;
    } else {
      const ending = await conclude(run);
      if (ending.status !== 'stuck') return ending;
      trouble = ending.answer;
    }
  }
  const answer = `${MAX_SETBACKS} plans in a row came to nothing. The last: ${trouble}`;
  throw new RunOver({ status: 'failed', cause: 'stuck', answer });
}

/** Plan, do what is ready, revise; and when nothing is left, answer. */
export const planned: Strategy = (run) => planAndExecute(run);

/** Direct, for as long as that gets anywhere. */
export const auto: Strategy = async (run) => {
  if (run.plan.inUse) return planAndExecute(run);
  const ending = await loopUntilStuck(run);
  return ending.status === 'stuck' ? planAndExecute(run, ending.answer) : ending;
};
