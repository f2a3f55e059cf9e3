import { setTimeout as sleep } from 'node:timers/promises';
import { takeLock } from '../../util/take-lock.ts';
import type { Host } from '../host.ts';

const POLL_MS = 250;

/** Runs `work` in one process at a time. The wait ends when the holder finishes, dies or stops its heartbeat. */
export async function withLock<T>(lock: string, { reporter, signal }: Host, work: () => Promise<T>): Promise<T> {
  let release = takeLock(lock);
  if (!release) reporter.notice('Another process is fetching this model. Waiting for it.');
  while (!release) {
    await sleep(POLL_MS, undefined, { signal });
    release = takeLock(lock);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
