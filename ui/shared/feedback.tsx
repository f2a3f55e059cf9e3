import type { ComponentChildren } from 'preact';
import type { RunSummary } from '../../src/runs/list-runs.ts';
import type { RunState } from './run-view.ts';

type Tone = 'plain' | 'info' | 'good' | 'warn' | 'bad';

/** Draws nothing if it has nothing to say. */
export function Notice({ tone = 'bad', children }: { tone?: Tone; children?: ComponentChildren }) {
  if (!children) return null;
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : 'status'}>
      {children}
    </div>
  );
}

export const Busy = ({ children = 'Loading…' }: { children?: ComponentChildren }) => (
  <p class="busy" role="status">
    <span class="spinner" />
    {children}
  </p>
);

/** `children` say what to do next. */
export const Empty = ({ title, children }: { title: string; children?: ComponentChildren }) => (
  <div class="empty">
    <strong>{title}</strong>
    <div>{children}</div>
  </div>
);

type Status = RunSummary['status'] | RunState['phase'] | 'delayed';

const STATUSES: Record<Status, [label: string, tone: Tone]> = {
  starting: ['Starting', 'info'],
  running: ['Running', 'info'],
  elsewhere: ['Running elsewhere', 'info'],
  pausing: ['Pausing', 'warn'],
  paused: ['Paused', 'warn'],
  waiting: ['Waiting for you', 'warn'],
  delayed: ['Waiting for the model', 'warn'],
  needs_user: ['Needs you', 'warn'],
  done: ['Done', 'good'],
  failed: ['Failed', 'bad'],
  stopped: ['Stopped', 'plain'],
  crashed: ['Crashed', 'bad'],
  ended: ['Did not finish', 'bad'],
};

export const statusOf = ({ phase, notice }: RunState): Status => (phase === 'running' && notice ? 'delayed' : phase);

export function StatusBadge({ status }: { status: Status }) {
  const [label, tone] = STATUSES[status];
  return <span class={`badge ${tone}`}>{label}</span>;
}
