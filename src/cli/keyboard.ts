import { createInterface, type Interface } from 'node:readline';

/** Lines typed at a terminal. Each goes to the question that is waiting, or else to the listener. */
export class Keyboard {
  private lines: Interface | undefined;
  private waiting: ((line: string | undefined) => void) | undefined;
  private listener: ((line: string) => void) | undefined;
  private ended = false;

  /** The line so far. */
  get typed(): string {
    return this.lines?.line ?? '';
  }

  listen(listener: (line: string) => void): void {
    this.listener = listener;
    this.open();
  }

  nextLine(signal?: AbortSignal): Promise<string | undefined> {
    if (this.ended) return Promise.resolve(undefined);
    this.open().prompt();
    return new Promise((resolve) => {
      const answer = (line: string | undefined) => {
        if (this.waiting === answer) this.waiting = undefined;
        resolve(line);
      };
      this.waiting = answer;
      signal?.addEventListener('abort', () => answer(undefined), { once: true });
    });
  }

  close(): void {
    this.lines?.close();
  }

  private open(): Interface {
    this.lines ??= createInterface({ input: process.stdin, output: process.stderr })
      .on('line', (line) => (this.waiting ?? this.listener)?.(line))
      // In raw mode Ctrl-C arrives as a key, not as a signal.
      .on('SIGINT', () => process.kill(process.pid, 'SIGINT'))
      .on('close', () => {
        this.ended = true;
        this.waiting?.(undefined);
      });
    return this.lines;
  }
}
