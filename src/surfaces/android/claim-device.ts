import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import { withinSeconds } from '../../util/deadline.ts';
import type { ServerAddress } from './adb/server-address.ts';

const WAIT_MINUTES = 10;

/** The devices in use in this process, each with the promise of its release. */
const claims = new Map<string, Promise<void>>();

/** Waits for a device to be free and takes it. Returns the function that frees it again. */
export async function claimDevice(
  address: ServerAddress,
  serial: string,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<() => void> {
  const key = `${address.text} ${serial}`;
  if (claims.has(key)) reporter.notice(`Waiting for another run to finish with the Android device ${serial}.`);
  for (let claim = claims.get(key); claim; claim = claims.get(key)) {
    const text = `Another run has held the Android device ${serial} for ${WAIT_MINUTES} minutes. End it, or pick another device with --device.`;
    await withinSeconds(WAIT_MINUTES * 60, signal, new ErrandError('setup', text), () => claim);
  }
  let release = () => {};
  claims.set(
    key,
    new Promise((resolve) => {
      release = resolve;
    }),
  );
  return () => {
    claims.delete(key);
    release();
  };
}
