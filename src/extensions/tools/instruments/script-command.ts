import { statSync } from 'node:fs';
import { extname } from 'node:path';

const IS_WINDOWS = process.platform === 'win32';

/** A batch file is not among them: Windows would hand its arguments to a shell. */
const INTERPRETERS: Record<string, string[]> = {
  '.js': [process.execPath],
  '.mjs': [process.execPath],
  '.cjs': [process.execPath],
  '.py': [IS_WINDOWS ? 'python' : 'python3'],
  '.sh': ['bash'],
  '.rb': ['ruby'],
  '.pl': ['perl'],
  '.ps1': ['pwsh', '-NoProfile', '-File'],
};

const interpreterOf = (path: string): string[] | undefined => INTERPRETERS[extname(path).toLowerCase()];

const isProgram = (path: string): boolean =>
  IS_WINDOWS ? /\.exe$/i.test(path) : extname(path) === '' && (statSync(path).mode & 0o111) !== 0;

export const isScript = (path: string): boolean => interpreterOf(path) !== undefined || isProgram(path);

/** The program and first arguments that run a script. It needs no executable bit, which archives often lose. */
export const scriptCommand = (path: string): string[] => [...(interpreterOf(path) ?? []), path];
