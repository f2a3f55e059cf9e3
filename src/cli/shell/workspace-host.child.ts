// Holds one workspace for `errand open`, `act`, `observe`, `screenshot` and `close`.
import { spawn } from 'node:child_process';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { ErrandError, errorText, explainFileError } from '../../core/errors.ts';
import { Resources } from '../../runtime/resources.ts';
import { writeAtomically } from '../../util/files.ts';
import { packagePath } from '../../util/package-root.ts';
import { takeLock } from '../../util/take-lock.ts';
import { answerRequest, type Held } from './answer-request.ts';
import { type Address, addressFile, HEARTBEAT_MS, type Line, type Request, VERSION } from './protocol.ts';
import type { HostOrder, HostReport } from './start-host.ts';

const REQUEST_MS = 10_000;
const CLOSE_MS = 15_000;

const callers = new Set<(line: Line) => void>();
const ending = new AbortController();
const tellStarter = (report: HostReport) =>
  new Promise((resolve) => (process.connected ? process.send?.(report, resolve) : resolve(undefined)));

function notice(text: string): void {
  void tellStarter({ notice: text });
  for (const send of callers) send({ notice: text });
}

function faultOf(thrown: unknown): Line {
  const error = explainFileError(thrown);
  return { fault: { kind: error instanceof ErrandError ? error.kind : 'model', message: errorText(error) } };
}

function isToken(given: unknown, token: string): boolean {
  const bytes = Buffer.from(String(given));
  return bytes.length === token.length && timingSafeEqual(bytes, Buffer.from(token));
}

/** Resolves once the workspace is to end, to the callers that wait to hear that it has. */
async function serve(held: Held, address: Address, idleSeconds: number, onListening: () => void): Promise<Socket[]> {
  const closers: Socket[] = [];
  const idle = setTimeout(() => (callers.size > 0 ? idle.refresh() : ending.abort()), idleSeconds * 1000);

  async function answer(socket: Socket): Promise<void> {
    const hangUp = new AbortController();
    socket.on('error', () => {}).on('close', () => hangUp.abort());
    const lines = createInterface({ input: socket }).on('error', () => {});
    const [line] = await once(lines, 'line', { signal: AbortSignal.timeout(REQUEST_MS) });
    const request: Request & { token?: unknown } = JSON.parse(line);
    if (!isToken(request.token, address.token)) throw new Error('wrong token');
    if (request.command === 'close') {
      closers.push(socket);
      return ending.abort();
    }
    const send = (reply: Line) => socket.write(`${JSON.stringify(reply)}\n`);
    const heartbeat = setInterval(send, HEARTBEAT_MS, {});
    callers.add(send);
    const reply = await answerRequest(request, held, hangUp.signal).then((done) => ({ answer: done }), faultOf);
    clearInterval(heartbeat);
    callers.delete(send);
    idle.refresh();
    socket.end(`${JSON.stringify(reply)}\n`);
    // A new browser would not be where the caller thinks it is, nor signed in.
    if ('fault' in reply && reply.fault.kind === 'surface' && request.command !== 'open') ending.abort();
  }

  const server = createServer((socket) => void answer(socket).catch(() => socket.destroy()));
  await once(server.listen(address.socket), 'listening');
  onListening();
  if (!ending.signal.aborted) await once(ending.signal, 'abort');
  server.close();
  return closers;
}

async function host({ name, options, idleSeconds }: HostOrder): Promise<void> {
  const progress = (label: string, done: number) => void (done === 0 && notice(label));
  const resources = new Resources({ reporter: { notice, progress } });
  const setup = resources.configure(options);
  const file = addressFile(resources.environment.places.home, name);
  const lock = file.replace(/json$/, 'lock');
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const release = takeLock(lock);
  if (!release) return void (await tellStarter({ state: 'taken' }));
  const folder = mkdtempSync(join(tmpdir(), 'errand-workspace-'));
  // It sees its input close however this process ends, and then removes what is left.
  const sweeper = spawn(
    process.execPath,
    [packagePath('dist', 'sweep.child.js'), `${process.pid}`, folder, file, lock],
    {
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    },
  );
  const socket = process.platform === 'win32' ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, 'socket');
  const address = { version: VERSION, pid: process.pid, socket, token: randomBytes(32).toString('hex') };
  const giveUp = () => ending.abort();
  process.on('disconnect', giveUp);
  let closers: Socket[] = [];
  let held: Held | undefined;
  try {
    await resources.warmUp(setup);
    const { Workspace } = await import('../../runtime/workspace.ts');
    held = {
      workspace: await Workspace.open(resources, { ...options, signal: ending.signal }),
      settings: setup.settings,
      folder,
    };
    closers = await serve(held, address, idleSeconds, () => {
      writeAtomically(file, JSON.stringify(address), 0o600);
      process.off('disconnect', giveUp);
      void tellStarter({ state: 'ready' });
    });
  } finally {
    setTimeout(() => process.exit(1), CLOSE_MS).unref();
    rmSync(file, { force: true });
    await held?.workspace.close();
    await resources.close();
    rmSync(folder, { recursive: true, force: true });
    release();
    sweeper.kill();
  }
  const closed = `${JSON.stringify({ answer: { text: '', outcome: 'done' } } satisfies Line)}\n`;
  await Promise.all(closers.map((closer) => new Promise<void>((resolve) => closer.end(closed, resolve))));
}

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => ending.abort());
const [order] = await once(process, 'message');
await host(order).catch((error) => tellStarter(faultOf(error)));
process.exit();
