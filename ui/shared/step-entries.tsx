import type { ComponentChildren } from 'preact';
import { counted } from './format.ts';
import { Icon } from './icon.tsx';
import { eventsOf, type LightEvent, type StepView } from './run-view.ts';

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
    case 'switched':
      return <Remark by={`${event.to} takes over`}>{event.reason}</Remark>;
    case 'judged':
      return <Remark by={event.role}>{`${event.verdict.replaceAll('_', ' ')}. ${event.reason}`}</Remark>;
    case 'collected':
      return <Remark by="Collected">{counted(event.rows.length, 'row')}</Remark>;
    case 'waiting':
      return (
        <Remark by={event.status === 429 ? 'Rate limit' : 'No answer'} tone="warn">
          {`A wait of ${Math.ceil(event.ms / 1000)} s for ${event.model}: ${event.reason}`}
        </Remark>
      );
    case 'scripted':
      return (
        <Remark by="Script">
          {Object.entries(event.values)
            .map((pair) => pair.join(': '))
            .join(', ')}
        </Remark>
      );
    case 'visited':
      return <Remark by="Looked at">{event.title || event.location}</Remark>;
    case 'matched':
      return <Remark by="Kept script">{event.skill}</Remark>;
    case 'misfit':
      return (
        <Remark by={`Line ${event.line} no longer fits`} tone="warn">
          {event.reason}
        </Remark>
      );
    case 'planned':
      return <PlanChange event={event} />;
    default:
      return null;
  }
}

/** Calls that have no outcome: they wait for the user, or the run was cut short. */
function Unfinished({ step }: { step: StepView }) {
  const [began, ended] = [eventsOf(step, 'calling'), eventsOf(step, 'called')];
  const last = began.at(-1);
  const open = last && ended.every(({ at }) => at < last.at) ? [last.call] : undefined;
  const untouched = ended.length === 0 && eventsOf(step, 'computed').length === 0;
  const calls = open ?? (untouched ? eventsOf(step, 'decided').flatMap((decided) => decided.calls) : []);
  if (calls.length === 0 && eventsOf(step, 'asked').length > eventsOf(step, 'replied').length) {
    return <p class="muted">No reply has come.</p>;
  }
  return calls.map((call, index) => (
    <div key={index} class="call unfinished">
      <Icon name="clock" />
      <code>
        <span class="unseen">Not finished: </span>
        {call}
      </code>
    </div>
  ));
}

/** Before it explores a site, the embedded model reads the task, which is no call. */
function Reading({ step }: { step: StepView }) {
  const reply = step.number === 0 && eventsOf(step, 'replied').findLast(({ role }) => role === 'agent');
  return reply ? <Remark by="Read the task as">{reply.text}</Remark> : null;
}

function activityOf(last: LightEvent | undefined): string {
  if (last?.type === 'calling') return last.call;
  if (last?.type === 'asked') return last.role === 'agent' ? 'Thinking' : `Asking the ${last.role}`;
  if (last?.type === 'waiting') return `Waiting for ${last.model}`;
  return 'Working';
}

/** A step's thought, calls and effects, in order. An `active` one also shows what it is doing now. */
export const StepEntries = ({ step, active }: { step: StepView; active?: boolean }) => (
  <div class="entries">
    {step.events.map((event, index) => (
      <Entry key={index} event={event} />
    ))}
    {!active && <Reading step={step} />}
    {!active && <Unfinished step={step} />}
    {active && (
      <p class="busy">
        <span class="spinner" />
        {activityOf(step.events.findLast(({ type }) => type !== 'recorded'))}
      </p>
    )}
  </div>
);
