import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ActionError } from '../../../core/errors.ts';
import { type Message, message } from '../../../core/message.ts';
import type { Device, Output } from '../adb/device.ts';
import { type Dump, parseDump } from './parse-dump.ts';

const ATTEMPTS = 3;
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

function explainFailure({ stdout, stderr, code }: Output): Message {
  if (/idle state/i.test(stderr)) return message('errors/android/never-idle');
  if (/null root/i.test(stderr) || parseDump(stdout)) return message('errors/android/no-window');
  if (stdout.trim()) return message('errors/android/cut-dump');
  // The system kills a second client of its one automation connection.
  if (code === 137 || /already registered|Killed/.test(stderr)) return message('errors/android/automation-busy');
  return message('errors/android/dump-failed', { output: stderr.trim().slice(0, 200) });
}

export async function takeDump(device: Device, signal?: AbortSignal): Promise<Dump> {
  const started = Date.now();
  for (let attempt = 1; ; attempt++) {
    const output = await device.query(dumpCommand(), signal);
    const dump = /^ERROR/m.test(output.stderr) ? undefined : parseDump(output.stdout);
    if (dump?.roots.length) return dump;
    if (attempt === ATTEMPTS || Date.now() - started > RETRY_WITHIN_MS) throw new ActionError(explainFailure(output));
    await sleep(PAUSE_MS, undefined, { signal });
  }
}
