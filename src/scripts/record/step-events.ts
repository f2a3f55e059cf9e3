import { maySend } from '../../agent/may-send.ts';
import { describeTargets } from '../../agent/operator.ts';
import type { Action } from '../../core/action.ts';
import { ControlReference, printCall } from '../../core/call.ts';
import type { ShownCall, ShownStep } from '../../core/demonstration.ts';
import type { EventBody } from '../../core/events.ts';
import { printScreen } from '../../core/print-screen.ts';
import type { Screen } from '../../core/screen.ts';

const observed = (screen: Screen): EventBody => ({
  type: 'observed',
  location: screen.location,
  screen: printScreen(screen),
});

function callEvents(step: ShownStep & ShownCall, next: Screen | undefined, actions: readonly Action[]): EventBody[] {
  const { before, sent } = step;
  const call = printCall(step.call);
  const targets = new Map(step.targets.map((control, index) => [index ? 'to_id' : 'id', control]));
  const action = actions.find(({ name }) => name === step.call.name);
  const sends = sent.length > 0 || !action || maySend({ action, args: { text: step.call.args[1] }, targets });
  const moved = next && next.location !== before.location && { movedTo: next.location };
  const requests = sent.map(({ method, url, status }) => ({ method, url, status }));
  return [
    { type: 'calling', call, targets: describeTargets({ targets }, before), ...(sends && { sends }) },
    { type: 'called', call, ok: true, changed: true, text: '', ms: 0, sent: requests, ...moved },
  ];
}

/** What a journal would have of this step, had an agent made it. `next` is the screen of the step after it. */
export function eventsOf(step: ShownStep, next: Screen | undefined, actions: readonly Action[]): EventBody[] {
  const { before, after } = step;
  if (step.kind === 'mark') return [observed(before), { type: 'marked', as: step.as, text: step.text }];
  if (step.kind === 'gap') return [observed(before), { type: 'missed', text: step.text, matters: step.matters }];
  return [observed(before), ...callEvents(step, after ?? next, actions), ...(after ? [observed(after)] : [])];
}

/** A step in one line, for the person who is recording. */
export function describeStep(step: ShownStep): string {
  if (step.kind === 'mark') return `Marked as ${step.as}: ${step.text}`;
  if (step.kind === 'gap') return `Not recorded: ${step.text}`;
  const args = step.call.args.map((value) => {
    const control = step.targets.find(({ id }) => id === value);
    return control ? new ControlReference(control.role, control.name) : value;
  });
  return printCall({ ...step.call, args });
}
