import { Busy, Empty, Notice } from '../../shared/feedback.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import { StepList } from '../../shared/step-list.tsx';
import { useRun } from '../../shared/watch-run.ts';
import { Panes } from '../parts/panes.tsx';
import { amend, linkTo } from '../place.ts';
import { api } from '../session.ts';
import { PlanGraph, planAt } from './plan-graph.tsx';
import { Results } from './results.tsx';
import { RunFooter } from './run-footer.tsx';
import { RunHeader } from './run-header.tsx';
import { ScreenPane } from './screen-pane.tsx';
import { StepDetails } from './step-details.tsx';
import { Timeline } from './timeline.tsx';

/** One run, live or recorded. With no step chosen it follows the latest. */
export function Trace({ run, step, tab }: { run: string; step?: string; tab?: string }) {
  const view = useRun(api, run);
  const { state, steps } = view;
  if (!state)
    return (
      <div class="pending">
        <Busy />
      </div>
    );
  if (state.phase === 'ended' && !view.started) {
    return (
      <div class="page slim stack">
        <h1>{state.task ? 'The run could not start' : 'There is nothing to show'}</h1>
        {state.task && <p class="muted">{state.task}</p>}
        <Notice>{state.error && plainWords(state.error)}</Notice>
        <div>
          <a class="button" href={linkTo('run', { like: state.task && run })}>
            Back to the form
          </a>
        </div>
      </div>
    );
  }
  const wanted = steps.findIndex(({ number }) => String(number) === step);
  const index = wanted < 0 ? steps.length - 1 : wanted;
  const chosen = steps[index];
  const select = (number: number) => amend({ step: number === steps.at(-1)?.number ? undefined : number });
  const plan = wanted < 0 ? view.plan : planAt(steps, index);
  return (
    <div class="trace">
      <RunHeader run={run} view={view} state={state} />
      <Timeline steps={steps} selected={chosen?.number} onSelect={select} />
      <Panes edges={[25, 67]}>
        <section class="pane" aria-label="Progress">
          {steps.length > 0 ? (
            <StepList view={view} selected={chosen?.number} onSelect={select} />
          ) : (
            <div class="pending grow">
              {state.phase !== 'ended' && <Busy>{state.notice ?? 'Opening the screen and the model…'}</Busy>}
            </div>
          )}
          <RunFooter run={run} view={view} state={state} behind={wanted >= 0} />
        </section>
        <section class="pane stage" aria-label="Screen" tabIndex={0}>
          {wanted < 0 && <Results run={run} view={view} />}
          {chosen && <ScreenPane run={run} view={view} index={index} following={wanted < 0} />}
          {plan.length > 0 && <PlanGraph subgoals={plan} />}
        </section>
        <section class="pane" aria-label="Details">
          {chosen ? (
            <StepDetails run={run} view={view} step={chosen} tab={tab} />
          ) : (
            <Empty title="No step yet">Each step’s prompt, reply and timings will be here.</Empty>
          )}
        </section>
      </Panes>
    </div>
  );
}
