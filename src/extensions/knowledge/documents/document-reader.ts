import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { errorCode } from '../../../core/errors.ts';
import { packagePath } from '../../../util/package-root.ts';
import { refuseOversized } from './limits.ts';
import { type Passage, Unreadable } from './passage.ts';

const MAX_SECONDS = 120;

export type Parsed = { passages: Passage[]; warnings: string[] } | { fault: string };

/** Parses files in a thread of its own, as only that can be stopped wherever a parser is. */
export class DocumentReader {
  private worker: Worker | undefined;

  /** Throws `Unreadable`. */
  async read(path: string, bytes: Buffer, signal: AbortSignal): Promise<Exclude<Parsed, { fault: string }>> {
    refuseOversized(path, bytes);
    this.worker ??= new Worker(packagePath('dist', 'read-document.child.js'), { execArgv: [] });
    const late = AbortSignal.timeout(MAX_SECONDS * 1000);
    this.worker.postMessage({ path, bytes });
    const heard = once(this.worker, 'message', { signal: AbortSignal.any([signal, late]) }).catch((error) => {
      this.close();
      if (late.aborted) throw new Unreadable(`reading it takes over the limit of ${MAX_SECONDS} s. Split it`);
      const isTooLarge = errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
      throw isTooLarge ? new Unreadable('there is too little memory to read it. Split it') : error;
    });
    const [parsed] = (await heard) as [Parsed];
    if ('fault' in parsed) throw new Unreadable(parsed.fault);
    return parsed;
  }

  close(): void {
    void this.worker?.on('error', () => {}).terminate();
    this.worker = undefined;
  }
}
