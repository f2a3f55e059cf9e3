import { type ChildProcess, spawn } from 'node:child_process';
import { join } from 'node:path';
import { ActionError, errorCode, errorText } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { decodeText } from '../../../util/files.ts';
import type { Instrument } from './read-instrument.ts';
import { scriptCommand } from './script-command.ts';

const MAX_OUTPUT_BYTES = 2 ** 20;
const HAS_GROUPS = process.platform !== 'win32';
/** What any program needs. Keys and secrets are passed only where an instrument names them. */
const USUAL_VARIABLES =
  /^(PATH|HOME|USER|LANG|LC_\w+|TZ|TMPDIR|TE?MP|VIRTUAL_ENV|SYSTEMROOT|PATHEXT|USERPROFILE|(LOCAL)?APPDATA)$/i;

interface ScriptContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** The files and folders that the user has opened to the agent. */
  files: string[];
  seconds: number;
  signal: AbortSignal;
}

interface ScriptResult {
  /** The exit code, or the signal that ended it. */
  status: number | string;
  output: string;
  errors: string;
}

function environmentOf(instrument: Instrument, { env, files }: ScriptContext): NodeJS.ProcessEnv {
  const kept = Object.entries({ PATH: process.env.PATH, ...env }).filter(
    ([name]) => USUAL_VARIABLES.test(name) || instrument.env.includes(name),
  );
  return {
    ...Object.fromEntries(kept),
    INSTRUMENT_FOLDER: instrument.folder,
    INSTRUMENT_FILES: JSON.stringify(files),
    // Python's cache files would count as a change to a trusted folder.
    PYTHONDONTWRITEBYTECODE: '1',
    PYTHONUTF8: '1',
  };
}

function killWithChildren(child: ChildProcess): void {
  try {
    if (HAS_GROUPS && child.pid) process.kill(-child.pid, 'SIGKILL');
    else child.kill('SIGKILL');
  } catch {
    // All of them have ended.
  }
}

function collect(child: ChildProcess, tooMuch: Error): Promise<ScriptResult> {
  return new Promise((resolve, reject) => {
    let size = 0;
    const [output = [], errors = []] = [child.stdout, child.stderr].map((stream) => {
      const chunks: Buffer[] = [];
      stream?.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_OUTPUT_BYTES) reject(tooMuch);
        else chunks.push(chunk);
      });
      return chunks;
    });
    const text = (chunks: Buffer[]) => decodeText(Buffer.concat(chunks)).trimEnd();
    child.on('error', reject);
    // What it left running would hold its output open.
    child.on('exit', () => killWithChildren(child));
    child.on('close', (code, signal) =>
      resolve({ status: code ?? String(signal), output: text(output), errors: text(errors) }),
    );
  });
}

/** Runs one of an instrument's scripts with no shell between, and leaves none of its processes behind. */
export async function runScript(
  instrument: Instrument,
  script: string,
  args: string[],
  context: ScriptContext,
): Promise<ScriptResult> {
  const { name } = instrument;
  const { cwd, seconds, signal } = context;
  const [program = '', ...first] = scriptCommand(join(instrument.folder, script));
  const late = new ActionError(message('errors/custom/timeout', { name, seconds }), 'timeout');
  const tooMuch = new ActionError(message('errors/tools/too-much', { name, megabytes: MAX_OUTPUT_BYTES / 2 ** 20 }));
  let child: ChildProcess | undefined;
  const stop = () => {
    if (child && child.exitCode === null && child.signalCode === null) killWithChildren(child);
    for (const stream of child?.stdio ?? []) stream?.destroy();
  };
  process.once('exit', stop);
  try {
    return await withinSeconds(seconds, signal, late, () => {
      const env = environmentOf(instrument, context);
      child = spawn(program, [...first, ...args], {
        cwd,
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
        detached: HAS_GROUPS,
        windowsHide: true,
      });
      return collect(child, tooMuch);
    });
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ActionError) throw error;
    const missing = errorCode(error) === 'ENOENT' ? program : undefined;
    throw new ActionError(message('errors/tools/cannot-start', { name, missing, reason: errorText(error) }));
  } finally {
    process.off('exit', stop);
    stop();
  }
}
