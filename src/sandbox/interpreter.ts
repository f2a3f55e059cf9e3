import { once } from 'node:events';
import pTimeout from 'p-timeout';
import { z } from 'zod';
import { errorText } from '../core/errors.ts';
import { reviveNumeral } from '../core/numeral.ts';
import { abortable } from '../util/abortable.ts';
import { LIMITS, OUT_OF_MEMORY } from './limits.ts';
import { cannotStart, startingSnapshot } from './snapshot.ts';
import { type PythonChild, spawnPython } from './spawn-python.ts';

const START_MS = 60_000;
const NEWLINE = 10;

const bounded = z.string().max(LIMITS.outputCharacters * 2);
const printed = z.object({ head: bounded, dropped: z.number(), tail: bounded });

/** The child runs a stranger's code, so nothing that it says is taken on trust. */
const childMessage = z.union([
  z.object({ ready: z.literal(true) }),
  z.object({ call: z.string(), args: z.array(z.unknown()), keywords: z.record(z.string(), z.unknown()) }),
  z.object({
    output: printed,
    echo: printed.optional(),
    error: z.object({ type: bounded, text: bounded, line: z.number() }).optional(),
    files: z.record(z.string(), z.string()).optional(),
  }),
]);

export type Printed = z.output<typeof printed>;

/** Why an interpreter is no more. */
export type Loss = 'time' | 'memory' | 'size' | 'crash';

type Heard = z.output<typeof childMessage> | { lost: Loss };

/** One child process, and the messages to and from it. */
export class Interpreter {
  private readonly child: PythonChild;
  private readonly chunks: AsyncIterator<Buffer>;
  private readonly exit: Promise<unknown[]>;
  private faults = '';

  private constructor(snapshot: Buffer) {
    this.child = spawnPython(String(snapshot.length));
    this.exit = once(this.child.process, 'close').catch((error) => {
      this.faults = errorText(error);
      return [];
    });
    this.chunks = this.child.output[Symbol.asyncIterator]();
    this.child.faults.on('data', (chunk) => {
      this.faults = (this.faults + chunk).slice(-2000);
    });
    this.child.input.write(snapshot);
  }

  static async start(cache: string, signal: AbortSignal): Promise<Interpreter> {
    const interpreter = new Interpreter(await abortable(startingSnapshot(cache), signal));
    try {
      if ('ready' in (await interpreter.hear(START_MS, signal))) return interpreter;
      throw cannotStart(interpreter.faults);
    } catch (error) {
      await interpreter.kill();
      throw error;
    }
  }

  tell(message: object): void {
    this.child.input.write(`${JSON.stringify(message)}\n`);
  }

  hear(patienceMs: number, signal: AbortSignal): Promise<Heard> {
    const fallback = (): Heard => ({ lost: 'time' });
    return pTimeout(this.nextMessage(), { milliseconds: Math.max(1, patienceMs), signal, fallback });
  }

  async kill(): Promise<void> {
    this.child.process.kill('SIGKILL');
    this.child.output.destroy();
    await this.exit;
  }

  /** The child waits after each message, so a chunk never holds the start of the next. */
  private async nextMessage(): Promise<Heard> {
    const line: Buffer[] = [];
    try {
      for (let size = 0; line.at(-1)?.at(-1) !== NEWLINE; ) {
        const { done, value } = await this.chunks.next();
        if (done) return { lost: (await this.exit)[0] === OUT_OF_MEMORY ? 'memory' : 'crash' };
        line.push(value);
        size += value.length;
        if (size > LIMITS.messageBytes) return { lost: 'size' };
      }
      const text = Buffer.concat(line).toString();
      return childMessage.parse(JSON.parse(text, text.includes('"$number"') ? reviveNumeral : undefined));
    } catch {
      return { lost: 'crash' };
    }
  }
}
