import { scriptedModel } from 'errand-agent';
import { textOf } from '../support/agent.ts';

export { action } from '../support/mock-model.ts';

const subgoal = (goal) => (typeof goal === 'string' ? { goal } : goal);

export const plan = (...goals) => JSON.stringify({ next: 'plan', subgoals: goals.map(subgoal) });
export const KEEP = '{"next": "keep"}';
export const FINISH = '{"next": "finish"}';
export const graph = (after) =>
  JSON.stringify({ subgoals: Object.entries(after).map(([id, ids]) => ({ id: Number(id), after: ids })) });
export const verdict = (given, reason = 'The screen shows it.') => JSON.stringify({ reason, verdict: given });
export const reflection = (given, advice) => JSON.stringify({ advice, verdict: given });

/** A scripted model for each role. `asked(role)` gives the text of its requests. */
export function cast(scripts) {
  const modelFor = Object.fromEntries(Object.entries(scripts).map(([role, script]) => [role, scriptedModel(script)]));
  return { modelFor, asked: (role) => modelFor[role].requests.map(textOf) };
}

export const eventsOf = ({ events }, type) => events.filter((event) => event.type === type);

/** The goals in the order in which they were begun. */
export const begun = (run) =>
  eventsOf(run, 'planned')
    .filter(({ change }) => change === 'began')
    .flatMap(({ ids, subgoals }) => ids.map((id) => subgoals.find((one) => one.id === id).goal));

/** The id of the control with this name, on the last screen of a request. */
export const idOf = (prompt, name) => [...prompt.matchAll(new RegExp(`\\[(\\d+)\\] \\w+ "${name}"`, 'g'))].at(-1)[1];
