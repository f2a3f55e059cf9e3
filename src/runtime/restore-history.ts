import type { BoundCall } from '../agent/bind-call.ts';
import type { CallResult } from '../agent/call-result.ts';
import type { Step } from '../agent/history.ts';
import type { RunContext } from '../agent/run-context.ts';
import { userText } from '../agent/step-request.ts';
import { type Action, parametersOf } from '../core/action.ts';
import { PointReference } from '../core/call.ts';
import type { RunEvent } from '../core/events.ts';
import { type Message, message } from '../core/message.ts';
import { parseCalls } from '../core/parse-calls.ts';
import { NO_SCREEN } from '../core/screen.ts';
import { type RecordedCall, recordedCalls } from '../runs/recorded-calls.ts';
import { groupBy } from '../util/group-by.ts';

const asTold = (text: string): Message[] => (text ? [message('resume/as-told', { text })] : []);

/** As much of a bound call as the journal holds, which is all that prompts and guards read. */
export function rebind({ call, calling }: RecordedCall, actions: readonly Action[]): BoundCall | undefined {
  const [parsed] = calling ? parseCalls(call) : [];
  const action = actions.find(({ name }) => name === parsed?.name);
  if (!calling || !parsed || !action) return undefined;
  const bound: BoundCall = { action, args: {}, targets: new Map() };
  const met = [...calling.targets];
  for (const [index, { name, meaning }] of parametersOf(action).entries()) {
    const value = parsed.args[index] ?? parsed.keywords[name];
    const target = value != null && meaning?.kind === 'control' && !(value instanceof PointReference) && met.shift();
    if (target) bound.targets.set(name, target);
    if (value != null) bound.args[name] = target ? target.id : value;
  }
  return bound;
}

function resultOf(recorded: RecordedCall, actions: readonly Action[]): CallResult {
  const { call, calling, called } = recorded;
  const bound = rebind(recorded, actions);
  const sent = (called?.sent ?? []).map((one) => ({ ...one, fields: [], isForm: false }));
  const made = { call, sent, bound, screen: NO_SCREEN };
  if (called) return { ...made, ok: called.ok, changed: called.changed, says: asTold(called.text) };
  const says = [message('resume/cut-short', { sends: calling?.sends ?? false })];
  return { ...made, ok: false, changed: false, says };
}

function stepOf(number: number, events: RunEvent[], actions: readonly Action[]): Step {
  const decided = events.find((event) => event.type === 'decided');
  const results = recordedCalls(events).map((call) => resultOf(call, actions));
  for (const event of events) {
    if (event.type !== 'computed' || event.role !== 'agent' || !event.text) continue;
    results.push({
      call: event.code,
      ok: event.ok,
      changed: false,
      says: asTold(event.text),
      sent: [],
      screen: NO_SCREEN,
    });
  }
  const advice = events.flatMap((event) => (event.type === 'advised' ? asTold(event.text) : []));
  const unmade = decided?.calls.slice(results.length) ?? [];
  if (unmade.length > 0) advice.unshift(message('resume/not-made', { calls: unmade.map(userText) }));
  const action = decided?.calls ?? results.map(({ call }) => call);
  const cell = events.find((event) => event.type === 'computed' && event.role === 'agent');
  const output = cell?.type === 'computed' ? { output: asTold(cell.text) } : {};
  return { number, thought: decided?.thought ?? '', action: userText(action.join('\n')), results, ...output, advice };
}

/** Whether subgoals begin here, or the one on the screen ends. */
function isBetweenSubgoals(event: RunEvent): boolean {
  if (event.type !== 'planned') return false;
  const isOnScreen = event.subgoals.some(({ id, offScreen }) => event.ids.includes(id) && !offScreen);
  return event.change === 'began' || (event.change === 'ended' && isOnScreen);
}

/** Gives the agent the steps of a journal, as it was told them. */
export function restoreHistory(events: readonly RunEvent[], { history, operator }: RunContext): void {
  for (const [number, ofStep] of groupBy(events, ({ step }) => String(step))) {
    const step = stepOf(Number(number), ofStep, operator.actions);
    if (step.action || step.advice.length > 0) history.add(step);
  }
  history.steering.push(...events.flatMap((event) => (event.type === 'steered' ? userText(event.text) : [])));
  const folded = events.findLast((event) => event.type === 'folded');
  if (folded) history.fold(folded.steps, folded.summary);
  const last = events.findLast(isBetweenSubgoals);
  history.unfinished = history.steps.filter(({ number }) => number > (last?.step ?? 0)).length;
}
