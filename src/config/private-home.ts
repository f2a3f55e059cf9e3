import { chmodSync, mkdirSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { isInside } from '../util/paths.ts';

const STICKY = 0o1000;
const DATA_FOLDERS =
  /^(runs|downloads|memory|knowledge|sessions|evals|experiments|parcels|panel|trust|workspaces|(mcp-)?sign-ins)$/;

function close(folder: string): void {
  const { mode, uid } = statSync(folder);
  if (mode & 0o077 && uid === process.getuid?.()) chmodSync(folder, mode & 0o700);
}

/**
 * Lets only its owner into the data folder. One that serves other ends too, such as `/tmp` or the working folder, is
 * not ours to close, so there only Errand's own folders are.
 */
export function keepHomePrivate(home: string, cwd: string): void {
  if (process.platform === 'win32') return;
  try {
    mkdirSync(dirname(home), { recursive: true });
    mkdirSync(home, { recursive: true, mode: 0o700 });
    const real = realpathSync(home);
    const isShared = statSync(real).mode & STICKY || [cwd, homedir()].some((folder) => isInside(real, folder));
    if (!isShared) close(real);
    for (const name of readdirSync(real)) if (DATA_FOLDERS.test(name)) close(join(real, name));
  } catch {
    // A folder that cannot be written is reported by whatever first needs it. Each file is private by its own mode.
  }
}
