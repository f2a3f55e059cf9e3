import type { Subgoal } from '../../../src/core/events.ts';
import { eventsOf, type StepView } from '../../shared/run-view.ts';

const NODE = 48;
const ROW = 72;
const TONES = { pending: 'plain', active: 'info', done: 'good', failed: 'bad' };

/** The plan as it stood while the step at `index` was taken. */
export function planAt(steps: StepView[], index: number): Subgoal[] {
  const earlier = steps.slice(0, Math.max(1, index)).flatMap((step) => eventsOf(step, 'planned'));
  return earlier.at(-1)?.subgoals ?? [];
}

/** Each subgoal stands a row below the last that it depends on. `x` and `width` are percentages. */
function layOut(subgoals: Subgoal[]) {
  const depths = new Map<number, number>();
  const depthOf = (id: number): number => {
    if (!depths.has(id)) {
      depths.set(id, 0);
      const { after = [] } = subgoals.find((subgoal) => subgoal.id === id) ?? {};
      depths.set(id, Math.max(-1, ...after.map(depthOf)) + 1);
    }
    return depths.get(id) ?? 0;
  };
  return subgoals.map((subgoal) => {
    const row = subgoals.filter(({ id }) => depthOf(id) === depthOf(subgoal.id));
    const share = 100 / row.length;
    return {
      ...subgoal,
      x: share * (row.indexOf(subgoal) + 0.5),
      y: depthOf(subgoal.id) * ROW,
      width: Math.min(60, share - 2),
    };
  });
}

export function PlanGraph({ subgoals }: { subgoals: Subgoal[] }) {
  const nodes = layOut(subgoals);
  const height = Math.max(...nodes.map(({ y }) => y)) + NODE;
  const edges = nodes.flatMap((to) =>
    nodes
      .filter(({ id }) => to.after.includes(id))
      .map(({ x, y }) => `M${x} ${y + NODE}C${x} ${y + ROW - 8} ${to.x} ${to.y - 16} ${to.x} ${to.y}`),
  );
  return (
    <div class="stack">
      <h2 class="caption">Plan</h2>
      <div class="plan" style={{ height: `${height}px` }}>
        <svg viewBox={`0 0 100 ${height}`} preserveAspectRatio="none" aria-hidden="true">
          <path d={edges.join('')} />
        </svg>
        <ol aria-label="Plan">
          {nodes.map(({ id, goal, status, result, after, offScreen, x, y, width }) => (
            <li
              key={id}
              class={TONES[status]}
              title={[goal, result].filter(Boolean).join('\n')}
              style={{ left: `${x}%`, top: `${y}px`, width: `${width}%`, height: `${NODE}px` }}
            >
              <p>{goal}</p>
              <small>
                {id} · {status}
                {offScreen && ' · off screen'}
                {result && ` · ${result}`}
              </small>
              {after.length > 0 && <span class="unseen">After {after.join(', ')}</span>}
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}
