import ms from 'ms';
import pLimit, { type LimitFunction } from 'p-limit';
import pTimeout from 'p-timeout';
import { ErrandError } from '../../core/errors.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { ServerAddress } from './adb/server-address.ts';

const LONGEST_WAIT = '10 minutes';

/** For each device, the runs of this process that hold it or wait for it. */
const queues = new Map<string, LimitFunction>();

/** Waits for a device to be free and takes it. Returns the function that frees it again. */
export async function claimDevice(
  address: ServerAddress,
  serial: string,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<() => void> {
  const key = `${address.text} ${serial}`;
  const queue = queues.get(key) ?? pLimit(1);
  queues.set(key, queue);
  if (queue.activeCount > 0) reporter.notice(`Waiting for another run to finish with the Android device ${serial}.`);
  const turn = new Promise<() => void>((begin) => queue(() => new Promise<void>((release) => begin(release))));
  const text = `Other runs have held the Android device ${serial} for ${LONGEST_WAIT}. End them, or pick another device with --device.`;
  try {
    return await pTimeout(turn, { milliseconds: ms(LONGEST_WAIT), signal, message: new ErrandError('setup', text) });
  } catch (error) {
    // Its turn will still come, and must not hold up those behind it.
    turn.then((release) => release());
    throw error;
  }
}
