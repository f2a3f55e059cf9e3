// Removes what the host of a workspace leaves if it is killed. The host holds the other end of standard input.
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** The browser ends by itself when its pipe closes, and writes to its profile until then. */
const BROWSER_EXIT_MS = 1000;

const [pid = '', folder = '', addressFile = '', lock = ''] = process.argv.slice(2);
await once(process.stdin.resume(), 'end');
rmSync(folder, { recursive: true, force: true });
// Another host may have taken the name since.
const release = (await import('../../util/take-lock.ts')).takeLock(lock);
if (release) rmSync(addressFile, { force: true });
release?.();
await sleep(BROWSER_EXIT_MS);
await (await import('../../surfaces/browser/cdp/scratch.ts')).removeStaleScratch(Number(pid));
