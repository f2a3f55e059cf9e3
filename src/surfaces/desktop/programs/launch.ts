import { spawn } from 'node:child_process';
import { homedir } from 'node:os';
import type { Program } from './program.ts';

const PRIVATE_VARIABLE = /^ERRAND_|API_?KEY|TOKEN|SECRET|PASSWORD/i;
/** Qt and Chromium build no tree unless they are asked to. */
const ACCESSIBILITY_ON = { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1', ACCESSIBILITY_ENABLED: '1' };

interface Started {
  pid: number | undefined;
  at: number;
  /** Set once it is known to have failed. */
  fault?: string;
  hasEnded?: boolean;
}

/** Starts a program with no shell and none of our keys. It outlives the run, as it may hold unsaved work. */
export function launch({ command: [file, ...args] }: Program): Started {
  const inherited = Object.entries(process.env).filter(([name]) => !PRIVATE_VARIABLE.test(name));
  const env = { ...Object.fromEntries(inherited), ...ACCESSIBILITY_ON };
  const child = spawn(file, args, { env, cwd: homedir(), detached: true, stdio: 'ignore' });
  const started: Started = { pid: child.pid, at: performance.now() };
  child.on('error', (error) => {
    started.fault = error.message;
  });
  child.on('exit', (code, signal) => {
    started.hasEnded = true;
    // Windows' explorer.exe ends with 1 even when all went well.
    if (code !== 0 && process.platform !== 'win32') started.fault = signal ?? `exit code ${code}`;
  });
  child.unref();
  return started;
}
