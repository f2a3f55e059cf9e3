import { mkdtempSync } from 'node:fs';
import { lstat, readdir, readlink, rm } from 'node:fs/promises';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCode, explainFileError } from '../../../core/errors.ts';
import { ignore } from './connection.ts';

// Containers may share a temporary folder, and a process id means nothing outside its own.
const PREFIX = `errand-browser-${hostname().replace(/\W/g, '').slice(0, 12)}-`;

/** A temporary folder that carries our process id, so that a later run can tell when it has been abandoned. */
export function makeScratch(): string {
  try {
    return mkdtempSync(join(tmpdir(), `${PREFIX}${process.pid}-`));
  } catch (error) {
    throw explainFileError(error, tmpdir());
  }
}

export async function removeScratch(folder: string): Promise<void> {
  // A browser that is killed also leaves the folder of the socket that its profile links to.
  const socket = await readlink(join(folder, 'SingletonSocket')).catch(ignore);
  const socketFolder = socket && /^(.*[\\/]\.?(?:org|com)\.[\w.]+)[\\/]SingletonSocket$/.exec(socket)?.[1];
  for (const path of socketFolder ? [socketFolder, folder] : [folder]) {
    await rm(path, { recursive: true, force: true, maxRetries: 5 }).catch(ignore);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== 'ESRCH';
  }
}

/** Removes what runs that were killed have left behind. `ended` is known to be dead, though its id may linger. */
export async function removeStaleScratch(ended?: number): Promise<void> {
  for (const name of (await readdir(tmpdir()).catch(ignore)) ?? []) {
    const pid = name.startsWith(PREFIX) && Number.parseInt(name.slice(PREFIX.length), 10);
    if (!pid || (pid !== ended && isRunning(pid))) continue;
    const folder = join(tmpdir(), name);
    const stats = await lstat(folder).catch(ignore);
    if (stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid)) await removeScratch(folder);
  }
}
