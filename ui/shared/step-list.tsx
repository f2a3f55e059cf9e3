import { useEffect, useMemo, useRef } from 'preact/hooks';
import { duration } from './format.ts';
import type { RunView, StepView } from './run-view.ts';
import { StepEntries } from './step-entries.tsx';

const MOVES: Record<string, number> = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -1e9, End: 1e9 };

export const timeOf = ({ events }: StepView): number => (events.at(-1)?.at ?? 0) - (events[0]?.at ?? 0);

/** `selected` is undefined in a list that is only read. */
function Step({ step, active, selected }: { step: StepView; active: boolean; selected?: boolean }) {
  // The same node is not compared again, so a run of any length draws only the step that changed.
  return useMemo(() => {
    const option =
      selected === undefined ? {} : { role: 'option' as const, id: `step-${step.number}`, 'aria-selected': selected };
    return (
      <li class="step" data-step={step.number} {...option}>
        <span class="number">{step.number || '·'}</span>
        <StepEntries step={step} active={active} />
        <span class="time">{active ? '' : duration(timeOf(step))}</span>
      </li>
    );
  }, [step, active, selected]);
}

interface Props {
  view: RunView;
  /** With these two the list is a listbox, for the mouse and the arrow keys. */
  selected?: number;
  onSelect?(step: number): void;
}

export function StepList({ view: { steps, state, offline }, selected, onSelect }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const working = !offline && ['running', 'pausing', 'elsewhere'].includes(state?.phase ?? '');
  const index = steps.findIndex(({ number }) => number === selected);
  const chosen = steps[index];
  useEffect(() => {
    const [box, row] = [list.current, list.current?.children[index]];
    if (!box || !row) return undefined;
    // A row learns its true height only once it is in view, and the list shrinks when a question appears.
    const sizes = new ResizeObserver(() => {
      const [outer, inner] = [box.getBoundingClientRect(), row.getBoundingClientRect()];
      // Only the list moves: scrollIntoView would drag the page along.
      box.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
    });
    for (const element of [box, row]) sizes.observe(element);
    return () => sizes.disconnect();
  }, [index]);

  const listbox = onSelect && {
    role: 'listbox' as const,
    tabIndex: 0,
    'aria-activedescendant': chosen && `step-${chosen.number}`,
    onClick({ target }: MouseEvent) {
      const number = (target as Element).closest<HTMLElement>('.step')?.dataset.step;
      if (number) onSelect(Number(number));
    },
    onKeyDown(event: KeyboardEvent) {
      const move = MOVES[event.key];
      const next = move && steps[Math.max(0, Math.min(steps.length - 1, index + move))];
      if (!next) return;
      event.preventDefault();
      onSelect(next.number);
    },
  };
  return (
    <ol class="steps" aria-label="Steps" ref={list} {...listbox}>
      {steps.map((step, place) => (
        <Step
          key={place}
          step={step}
          active={working && place === steps.length - 1}
          selected={onSelect && place === index}
        />
      ))}
    </ol>
  );
}
