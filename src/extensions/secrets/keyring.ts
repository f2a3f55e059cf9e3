import type { AsyncEntry } from '@napi-rs/keyring';
import { abortable } from '../../util/abortable.ts';

/** Long enough for a person to unlock the keyring. */
const PATIENCE_MS = 60_000;

/** Works on one entry of the system keyring. Rejects if there is no keyring, or it stays locked. */
export async function inKeyring<Result>(
  account: string,
  work: (entry: AsyncEntry, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const keyring = await import('@napi-rs/keyring');
  // Left to choose, Linux falls back to the kernel's store, which is empty after a restart.
  const entry = new keyring.AsyncEntry('errand', account, { linux: { store: 'secret-service' } });
  // The binding takes over a signal's `onabort`, so the deadline listens apart from it.
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return abortable(work(entry, signal), signal);
}
