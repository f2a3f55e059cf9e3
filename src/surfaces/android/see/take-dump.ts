import { randomUUID } from 'node:crypto';
import pRetry from 'p-retry';
import type { ActionError } from '../../../core/errors.ts';
import type { Device, Output } from '../adb/device.ts';
import { fault } from '../faults.ts';
import { type Dump, parseDump } from './parse-dump.ts';

const RETRIES = 2;
/** No attempt starts later than this. A screen that never idles uses it up with the first. */
const RETRY_WITHIN_MS = 8000;
const PAUSE_MS = 300;

/** `uiautomator` exits with 0 when it fails and leaves any older file in place, so no name is used twice. */
const dumpCommand = (): string =>
  [
    'for folder in /data/local/tmp "$TMPDIR" /sdcard /tmp; do [ -w "$folder" ] && break; done',
    `file="$folder/errand-${randomUUID()}.xml"`,
    `trap 'rm -f "$file"' EXIT HUP TERM`,
    'uiautomator dump "$file" >&2 && cat "$file" 2>/dev/null',
  ].join('; ');

function explainFailure({ stdout, stderr, code }: Output): ActionError {
  if (/idle state/i.test(stderr)) return fault('never-idle');
  if (/null root/i.test(stderr) || parseDump(stdout)) return fault('no-window');
  if (stdout.trim()) return fault('cut-dump');
  // The system kills a second client of its one automation connection.
  if (code === 137 || /already registered|Killed/.test(stderr)) return fault('automation-busy');
  return fault('dump-failed', { output: stderr.trim().slice(0, 200) });
}

export async function takeDump(device: Device, signal?: AbortSignal): Promise<Dump> {
  let failure: ActionError | undefined;
  const attempt = async () => {
    const output = await device.query(dumpCommand(), signal);
    const dump = /^ERROR/m.test(output.stderr) ? undefined : parseDump(output.stdout);
    if (dump?.roots.length) return dump;
    failure = explainFailure(output);
    throw failure;
  };
  return pRetry(attempt, {
    retries: RETRIES,
    minTimeout: PAUSE_MS,
    factor: 1,
    maxRetryTime: RETRY_WITHIN_MS,
    // A device that does not answer has been waited for already.
    shouldRetry: ({ error }) => error === failure,
    signal,
  });
}
