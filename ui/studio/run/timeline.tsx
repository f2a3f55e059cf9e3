import { useMemo } from 'preact/hooks';
import { duration } from '../../shared/format.ts';
import { eventsOf, type StepView } from '../../shared/run-view.ts';
import { timeOf } from '../../shared/step-list.tsx';

const total = (events: { ms: number }[]): number => events.reduce((sum, { ms }) => sum + ms, 0);

/** Where a step's time went. */
export function sharesOf(step: StepView) {
  const [model, calls] = [total(eventsOf(step, 'replied')), total(eventsOf(step, 'called'))];
  return { model, calls, other: Math.max(0, timeOf(step) - model - calls) };
}

function Span({ step, selected }: { step: StepView; selected: boolean }) {
  return useMemo(() => {
    const { model, calls, other } = sharesOf(step);
    const all = model + calls + other || 1;
    const failed = step.events.some((event) => 'ok' in event && !event.ok);
    const style = {
      flexGrow: all,
      '--model': `${(100 * model) / all}%`,
      '--calls': `${(100 * (model + calls)) / all}%`,
    };
    return (
      <i
        class={`${selected ? 'selected' : ''} ${failed ? 'failed' : ''}`}
        style={style}
        data-step={step.number}
        title={`Step ${step.number}: ${duration(all)}`}
      />
    );
  }, [step, selected]);
}

/** Steps as wide as they took. It is the mouse's shortcut to what the list of steps offers everyone. */
export function Timeline({
  steps,
  selected,
  onSelect,
}: {
  steps: StepView[];
  selected?: number;
  onSelect(step: number): void;
}) {
  const pick = ({ target, buttons }: PointerEvent) => {
    const { step } = (target as HTMLElement).dataset;
    if (step && buttons === 1) onSelect(Number(step));
  };
  return (
    <div class="timeline" aria-hidden="true">
      <div class={steps.length > 60 ? 'spans dense' : 'spans'} onPointerDown={pick} onPointerOver={pick}>
        {steps.map((step, index) => (
          <Span key={index} step={step} selected={step.number === selected} />
        ))}
      </div>
      <small class="key model">Model</small>
      <small class="key calls">Calls</small>
    </div>
  );
}
