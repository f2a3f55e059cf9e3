import { type ChildProcess, fork } from 'node:child_process';
import pTimeout from 'p-timeout';
import { packagePath } from '../../../util/package-root.ts';
import { NotResponding } from '../backend.ts';
import { fault } from '../faults.ts';
import type { Service } from './xa11y-service.ts';

const DEADLINE_MS = 8000;
const READ_DEADLINE_MS = 20_000;

interface Answer {
  serial: number;
  value?: unknown;
  fault?: string;
}

/** xa11y can hang on a frozen program, so it runs in a process that is ended when late and started again. */
export class Xa11yProcess {
  private child: ChildProcess | undefined;
  private serial = 0;
  private readonly waiting = new Map<number, (answer: Answer) => void>();

  async call<Method extends keyof Service>(
    method: Method,
    ...args: Parameters<Service[Method]>
  ): Promise<Awaited<ReturnType<Service[Method]>>> {
    const serial = ++this.serial;
    const answer = new Promise<Answer>((resolve) => this.waiting.set(serial, resolve));
    this.child ??= this.start();
    this.child.send({ serial, method, args });
    const late = () => {
      this.waiting.delete(serial);
      this.stop();
      throw new NotResponding();
    };
    const milliseconds = method === 'read' ? READ_DEADLINE_MS : DEADLINE_MS;
    const { value, fault: reason } = await pTimeout(answer, { milliseconds, fallback: late });
    if (reason !== undefined) throw fault('system-refused', { fault: reason });
    return value as Awaited<ReturnType<Service[Method]>>;
  }

  stop(fault = 'xa11y was stopped'): void {
    this.child?.removeAllListeners('exit').kill('SIGKILL');
    this.child = undefined;
    for (const [serial, answer] of this.waiting) answer({ serial, fault });
    this.waiting.clear();
  }

  private start(): ChildProcess {
    const child = fork(packagePath('dist', 'xa11y.child.js'), {
      serialization: 'advanced',
      execArgv: [],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    child.on('message', (answer: Answer) => {
      this.waiting.get(answer.serial)?.(answer);
      this.waiting.delete(answer.serial);
    });
    child.on('error', (error) => child === this.child && this.stop(error.message));
    child.on('exit', (code, signal) => this.stop(`xa11y ended with ${signal ?? code}`));
    return child;
  }
}
