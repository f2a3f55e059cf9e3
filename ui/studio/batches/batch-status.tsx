import type { ReplyOf } from '../../shared/api.ts';

export type Batch = ReplyOf<'GET /batches/:id'>;
export type RowStatus = keyof Batch['counts'];

/** In the order of the bar. */
export const ROW_STATUSES: Record<RowStatus, [label: string, tone: string]> = {
  done: ['Done', 'good'],
  failed: ['Failed', 'bad'],
  faulty: ['Cannot run', 'bad'],
  unsure: ['May have taken effect', 'warn'],
  waiting: ['Waiting for you', 'warn'],
  running: ['Running', 'info'],
  cut: ['Cut short', 'warn'],
  left: ['Not run', 'plain'],
};

const PHASES = {
  new: ['Not started', 'plain'],
  running: ['Running', 'info'],
  stopping: ['Stopping', 'warn'],
  interrupted: ['Interrupted', 'warn'],
  idle: ['Not finished', 'warn'],
};

export function BatchBadge({ batch: { phase, done, total } }: { batch: Pick<Batch, 'phase' | 'done' | 'total'> }) {
  const [label, tone] = phase === 'idle' && done === total ? ROW_STATUSES.done : PHASES[phase];
  return <span class={`badge ${tone}`}>{label}</span>;
}
