import { setTimeout as sleep } from 'node:timers/promises';

/** Waits for a condition on state that events keep up to date. Returns whether it came true in time. */
export async function until(isMet: () => unknown, ms: number, signal?: AbortSignal): Promise<boolean> {
  const start = performance.now();
  while (!isMet()) {
    signal?.throwIfAborted();
    const waited = performance.now() - start;
    if (waited > ms) return false;
    await sleep(waited < 500 ? 3 : 15);
  }
  return true;
}
