import type { ReplyOf } from '../../shared/api.ts';

type Listed = ReplyOf<'GET /evaluations'>[number];

/** That an evaluation has ended says nothing of how it went, so only a winner or a full pass is green. */
export function outcomeOf({ status, variants, winner, total, done, passed, errors }: Listed) {
  const progress = `${done} of ${total}`;
  if (status === 'running') return [`Running, ${progress}`, 'info'] as const;
  if (status === 'interrupted') return [`Interrupted at ${progress}`, 'warn'] as const;
  if (status === 'stopped') return [`Stopped at ${progress}`, 'plain'] as const;
  if (status === 'failed') return ['Could not run', 'bad'] as const;
  if (errors === total) return ['Every run met an error', 'bad'] as const;
  if (winner) return ['Has a winner', 'good'] as const;
  if (errors > 0) return [`${errors} of ${total} met an error`, 'warn'] as const;
  if (variants.length > 1) return ['No winner', 'plain'] as const;
  return [`${passed} of ${total} passed`, passed === total ? 'good' : 'warn'] as const;
}

export function Outcome({ of }: { of: Listed }) {
  const [label, tone] = outcomeOf(of);
  return <span class={`badge ${tone}`}>{label}</span>;
}
