import type { ComponentChildren } from 'preact';
import { counted } from './format.ts';
import { Icon } from './icon.tsx';
import type { LightEvent, StepView } from './run-view.ts';

const Call = ({ ok, call, effect }: { ok: boolean; call: string; effect: string }) => (
  <div class={ok ? 'call' : 'call failed'}>
    <Icon name={ok ? 'check' : 'cross'} />
    <code>
      {!ok && <span class="unseen">Failed: </span>}
      {call}
    </code>
    {effect && <p class="effect">{effect}</p>}
  </div>
);

const Remark = ({ by, tone = '', children }: { by: string; tone?: string; children: ComponentChildren }) => (
  <p class={`remark ${tone}`}>
    <b>{by}</b> {children}
  </p>
);

function PlanChange({ event: { change, subgoals, ids } }: { event: Extract<LightEvent, { type: 'planned' }> }) {
  if (change === 'written') return <Remark by="Plan">{counted(subgoals.length, 'subgoal')}</Remark>;
  if (change === 'linked') return null;
  return subgoals
    .filter(({ id }) => ids.includes(id))
    .map(({ id, goal, status, result }) => (
      <Remark key={id} by={change === 'began' ? `Subgoal ${id}` : `Subgoal ${id} ${status}`}>
        {change === 'began' ? goal : result}
      </Remark>
    ));
}

function Entry({ event }: { event: LightEvent }) {
  switch (event.type) {
    case 'decided':
      return event.thought ? <p class="thought">{event.thought}</p> : null;
    case 'called':
      return <Call ok={event.ok} call={event.call} effect={event.text} />;
    case 'computed':
      return <Call ok={event.ok} call={event.code} effect={event.text} />;
    case 'advised':
      return (
        <Remark by="Advice" tone="warn">
          {event.text}
        </Remark>
      );
    case 'steered':
      return (
        <Remark by="You" tone="info">
          {event.text}
        </Remark>
      );
    case 'judged':
      return <Remark by={event.role}>{`${event.verdict.replaceAll('_', ' ')}. ${event.reason}`}</Remark>;
    case 'collected':
      return <Remark by="Collected">{counted(event.rows.length, 'row')}</Remark>;
    case 'planned':
      return <PlanChange event={event} />;
    default:
      return null;
  }
}

function activityOf(last: LightEvent | undefined): string {
  if (last?.type === 'calling') return last.call;
  if (last?.type === 'asked') return last.role === 'agent' ? 'Thinking' : `Asking the ${last.role}`;
  return 'Working';
}

/** A step's thought, calls and effects, in order. An `active` one also shows what it is doing now. */
export const StepEntries = ({ step, active }: { step: StepView; active?: boolean }) => (
  <div class="entries">
    {step.events.map((event, index) => (
      <Entry key={index} event={event} />
    ))}
    {active && (
      <p class="busy">
        <span class="spinner" />
        {activityOf(step.events.at(-1))}
      </p>
    )}
  </div>
);
