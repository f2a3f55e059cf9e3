import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { isFolder } from '../../../util/paths.ts';
import { fault } from '../faults.ts';
import type { Program } from './program.ts';
import type { Programs } from './programs.ts';

const ASK_MS = 10_000;
/** macOS and Windows run a program or a script that they are asked to open, so they are given only these. */
const DOCUMENT = /\.(?:txt|md|log|rtf|pdf|csv|tsv|json|od[tspg]|docx?|xlsx?|pptx?|png|jpe?g|gif|webp)$/i;

async function gio(...args: string[]): Promise<string> {
  const env = { ...process.env, LC_ALL: 'C.UTF-8', LANGUAGE: '' };
  const answer = await promisify(execFile)('gio', args, { env, timeout: ASK_MS }).catch((error) => {
    throw fault('system-refused', { fault: error.code === 'ENOENT' ? 'gio is not installed' : error.message });
  });
  return answer.stdout;
}

/** The program that the system opens such a file with or, if that is not allowed, the next that it knows for it. */
async function registeredFor(path: string, programs: Programs): Promise<Program> {
  const info = await gio('info', '--attributes=standard::content-type', path);
  const type = [...info.matchAll(/^ {2}standard::content-type: (\S+)$/gm)].at(-1)?.[1] ?? 'application/octet-stream';
  const entries = (await gio('mime', type)).match(/\S+\.desktop$/gm) ?? [];
  const usable = programs.usable();
  const [program] = entries.flatMap((entry) => usable.find((candidate) => candidate.entry === entry) ?? []);
  if (!program) throw fault('no-opener', { path, limited: programs.limited });
  return program;
}

/** What to start to open a file or a folder, whose `path` is absolute. */
export async function openerOf(path: string, programs: Programs): Promise<Program> {
  if (process.platform === 'linux') {
    const program = await registeredFor(path, programs);
    return { ...program, command: [...program.command, path] };
  }
  // On macOS, a folder with an extension may be a program. Neither system tells which program it would start.
  const isSafe = isFolder(path) ? !/\.[^/\\]*$/.test(path) : DOCUMENT.test(path);
  if (!isSafe || programs.limited) throw fault('no-opener', { path, limited: programs.limited });
  const opener = process.platform === 'darwin' ? 'open' : 'explorer.exe';
  return { name: opener, names: [], kinds: [], command: [opener, path] };
}
