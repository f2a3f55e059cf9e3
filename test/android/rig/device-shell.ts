import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const TOYS = ['cat', 'date', 'grep', 'id', 'md5sum', 'rm'];

const locate = (program) => execFileSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).trim();

/**
 * Hands a program's arguments, as the shell parsed them, to the test over descriptor 3, and prints the answer.
 * It is a function and prints text itself, as starting a process for each would take most of the tests' time.
 */
const ASK = `ask() {
  print -rN -- $(($# - 1)) "$@" >&3
  read -r code kind answer <&3
  [ $kind = text ] && print -r -- "$(<"$answer.out")"
  [ $kind = bytes ] && cat "$answer.out"
  [ -s "$answer.err" ] && print -r -- "$(<"$answer.err")" >&2
  return $code
}`;

/**
 * Android's own shell and tools, mksh and toybox, run on this machine. Its other programs are functions:
 * `run(name, args)` gives `{ stdout, stderr, code }`.
 */
export function deviceShell(programs, run) {
  const root = mkdtempSync(join(tmpdir(), 'errand-device-'));
  const [bin, temp] = [join(root, 'bin'), join(root, 'tmp')];
  for (const folder of [bin, temp]) mkdirSync(folder);
  const [mksh, toybox] = [locate('mksh'), locate('toybox')];
  for (const toy of TOYS) symlinkSync(toybox, join(bin, toy));
  const prelude = [ASK, ...programs.map((program) => `${program}() { ask ${program} "$@"; }`)].join('\n');

  function start(command) {
    const shell = spawn(mksh, ['-c', `${prelude}\n${command}`], {
      cwd: temp,
      env: { PATH: bin, TMPDIR: temp },
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      detached: true,
    });
    const channel = shell.stdio[3].setEncoding('utf8').on('error', () => {});
    let received = '';
    channel.on('data', async (data) => {
      received += data;
      const [count, name, ...args] = received.split('\0').slice(0, -1);
      if (name === undefined || args.length < Number(count)) return;
      received = '';
      const { stdout = '', stderr = '', code = 0 } = (await run(name, args)) ?? {};
      if (channel.destroyed) return;
      const answer = join(root, String(shell.pid));
      writeFileSync(`${answer}.out`, stdout);
      writeFileSync(`${answer}.err`, stderr);
      const kind = stdout.length === 0 ? 'none' : typeof stdout === 'string' ? 'text' : 'bytes';
      channel.write(`${code} ${kind} ${answer}\n`);
    });
    const hangUp = () => {
      channel.destroy();
      if (shell.exitCode === null && shell.signalCode === null) process.kill(-shell.pid, 'SIGHUP');
    };
    return Object.assign(shell, { hangUp });
  }
  return { start, temp, remove: () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }) };
}
