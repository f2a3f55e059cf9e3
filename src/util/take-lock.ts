import { existsSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { errorCode } from '../core/errors.ts';

const HEARTBEAT_MS = 5_000;
const STALE_MS = 60_000;

function isAbandoned(lock: string): boolean {
  try {
    if (Date.now() - statSync(lock).mtimeMs > STALE_MS) return true;
    const [pid, machine] = readFileSync(lock, 'utf8').split(' ');
    if (machine === hostname()) process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** Clearing has a lock of its own: else the second to find a lock abandoned would remove the first's new one. */
function clear(lock: string): void {
  const release = takeLock(`${lock}.clearing`);
  try {
    if (release && isAbandoned(lock)) rmSync(lock, { force: true });
  } finally {
    release?.();
  }
}

export const isLocked = (lock: string): boolean => existsSync(lock) && !isAbandoned(lock);

/** Gives the way to release the lock; or nothing, while its holder lives and keeps up its heartbeat. */
export function takeLock(lock: string): (() => void) | undefined {
  if (isAbandoned(lock)) clear(lock);
  try {
    writeFileSync(lock, `${process.pid} ${hostname()}`, { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return undefined;
    // A full disk leaves an empty file, which would pass for a stranger's lock.
    if (errorCode(error) === 'ENOSPC') rmSync(lock, { force: true });
    throw error;
  }
  const heartbeat = setInterval(() => utimes(lock, new Date(), new Date(), () => {}), HEARTBEAT_MS);
  return () => {
    clearInterval(heartbeat);
    rmSync(lock, { force: true });
  };
}
