import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { errorCode, errorText } from '../core/errors.ts';

interface Limits {
  env: NodeJS.ProcessEnv;
  signal: AbortSignal | undefined;
  timeout: number;
}

const FLAGS = ['--no-save', '--omit=optional', '--ignore-scripts', '--no-audit', '--no-fund', '--prefix', '.'];

/**
 * Has npm install packages in a folder, so the user's registry and proxy count. Rejects with npm's reason.
 * On Windows npm is a batch file, so `args` must be safe in a shell.
 */
export async function npmInstall(folder: string, args: string[], { env, signal, timeout }: Limits): Promise<void> {
  const options = {
    cwd: folder,
    env: { ...process.env, ...env },
    signal,
    timeout,
    shell: process.platform === 'win32',
  };
  await promisify(execFile)('npm', ['install', ...FLAGS, ...args], options).catch((error) => {
    signal?.throwIfAborted();
    if (errorCode(error) === 'ENOENT') throw new Error('npm is not on the PATH');
    if (error.killed) throw new Error(`npm did not finish in ${timeout / 60_000} minutes`);
    const said = String(error.stderr).match(/(?<=^npm (?:error|ERR!) ).+/gm);
    throw new Error(said?.slice(0, 3).join(' ') ?? errorText(error));
  });
}
