import type { EventOf, RunResult, Subgoal } from '../../src/core/events.ts';
import type { Usage } from '../../src/core/model.ts';
import type { LightEvent } from '../../src/runs/follow-journal.ts';
import type { RunState } from '../../src/server/schemas.ts';

export type { LightEvent, RunState };

/** Step 0 holds what came before the first look, such as a plan. */
export interface StepView {
  number: number;
  events: LightEvent[];
}

/** A run as far as it is known. A step that gains no event keeps its identity, and so is not drawn again. */
export interface RunView {
  /** Absent until the server has answered. */
  state?: RunState;
  started?: EventOf<'started'>;
  steps: StepView[];
  plan: Subgoal[];
  usage: Usage;
  result?: RunResult;
  /** The time of the latest event. */
  at?: number;
  /** The server has gone away, and is being tried again. */
  offline?: boolean;
}

export const NO_RUN: RunView = {
  steps: [],
  plan: [],
  usage: { inputTokens: 0, cachedTokens: 0, outputTokens: 0, cost: 0 },
};

export const eventsOf = <Type extends LightEvent['type']>(step: StepView | undefined, type: Type) =>
  (step?.events ?? []).filter((event): event is Extract<LightEvent, { type: Type }> => event.type === type);

/** The script that a run plays, if it does. */
export const scriptOf = ({ steps }: RunView) => eventsOf(steps[0], 'scripted')[0];

export function withEvents(before: RunView, events: LightEvent[]): RunView {
  const view = { ...before, steps: [...before.steps], usage: { ...before.usage } };
  const { steps, usage } = view;
  for (const event of events) {
    view.at = event.at;
    if (event.type === 'started') view.started = event;
    else if (event.type === 'resumed') view.result = undefined;
    else if (event.type === 'ended') view.result = event.result;
    else {
      const last = steps.at(-1);
      if (last?.number === event.step) steps[steps.length - 1] = { ...last, events: [...last.events, event] };
      else steps.push({ number: event.step, events: [event] });
    }
    if (event.type === 'planned') view.plan = event.subgoals;
    if (event.type === 'replied') {
      for (const key of ['inputTokens', 'cachedTokens', 'outputTokens'] as const) usage[key] += event.usage[key];
      usage.cost = usage.cost === null || event.usage.cost === null ? null : usage.cost + event.usage.cost;
    }
  }
  return view;
}
