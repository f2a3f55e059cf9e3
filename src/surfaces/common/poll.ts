import { setTimeout as sleep } from 'node:timers/promises';

/** Asks until the answer is something. It asks once more after the time is up, as a slow answer may be out of date. */
export async function poll<Answer>(
  ask: () => Promise<Answer | undefined | false>,
  { ms, everyMs, signal }: { ms: number; everyMs: number; signal?: AbortSignal },
): Promise<Answer | undefined> {
  for (const end = performance.now() + ms; ; await sleep(everyMs, undefined, { signal })) {
    const isLate = performance.now() > end;
    const answer = await ask();
    if (answer || isLate) return answer || undefined;
  }
}
