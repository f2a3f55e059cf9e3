import type { ComponentChildren } from 'preact';
import { Busy, Notice } from '../../shared/feedback.tsx';
import type { Loading } from '../use-load.ts';

/** Draws a reply once it is there, and until then the wait or the fault. */
export function Loaded<Data>({ from, children }: { from: Loading<Data>; children(data: Data): ComponentChildren }) {
  if (from.data !== undefined) return <>{children(from.data)}</>;
  return (
    <div class="pending">
      {from.error ? (
        <>
          <Notice>{from.error}</Notice>
          <button type="button" onClick={from.reload}>
            Try again
          </button>
        </>
      ) : (
        <Busy />
      )}
    </div>
  );
}
