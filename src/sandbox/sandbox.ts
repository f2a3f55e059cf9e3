import { Interpreter, type Loss, type Printed } from './interpreter.ts';
import { LIMITS } from './limits.ts';

/** How long code that ignores its interrupt may go on before the interpreter is killed. */
const GRACE_MS = 3000;

/** A value for Python; an `ActionError` that it may catch; or the end of the cell. */
export type HostReply = { value: unknown } | { error: string } | { halt: true };

export interface HostFunction {
  name: string;
  /** Its docstring. */
  signature: string;
  /** Arguments are JSON, with numerals. If it throws, the interpreter is ended and `run` rejects with that error. */
  call(args: unknown[], keywords: Record<string, unknown>): HostReply | Promise<HostReply>;
}

export interface Cell {
  code: string;
  functions?: HostFunction[];
  /** JSON to set as globals: before the cell, and after each call that makes this return another object. */
  variables?(): object | Promise<object>;
  /** Files to put in the working folder, by relative path. Given this, the result has the files that changed. */
  files?: Map<string, Buffer>;
}

export interface CellResult {
  output: Printed;
  /** The value of a final expression. */
  echo?: Printed;
  /** An exception that nothing caught. `line` is 0 if it is not known. */
  error?: { type: string; text: string; line: number };
  /** The interpreter is gone, and its variables with it. The next cell starts a new one. */
  lost?: Loss;
  /** Their paths are the code's own word: check them before use. */
  files: Map<string, Buffer>;
}

export interface SandboxOptions {
  /** Where the snapshot that makes starting quick is kept. */
  cache: string;
  /** The most that one cell may compute. */
  seconds: number;
}

/** Python that can reach nothing but the functions it is given. It starts on first use and keeps its variables. */
export class Sandbox {
  private readonly options: SandboxOptions;
  private interpreter: Interpreter | undefined;

  constructor(options: SandboxOptions) {
    this.options = options;
  }

  /** Runs one cell at a time. */
  async run(cell: Cell, signal: AbortSignal): Promise<CellResult> {
    this.interpreter ??= await Interpreter.start(this.options.cache, signal);
    let result: CellResult | undefined;
    try {
      result = await this.converse(this.interpreter, cell, signal);
      return result;
    } finally {
      if (!result || result.lost) await this.close();
    }
  }

  async close(): Promise<void> {
    const { interpreter } = this;
    this.interpreter = undefined;
    await interpreter?.kill();
  }

  private async converse(interpreter: Interpreter, cell: Cell, signal: AbortSignal): Promise<CellResult> {
    const { code, functions = [], files } = cell;
    const { seconds } = this.options;
    let variables = await cell.variables?.();
    interpreter.tell({
      code,
      seconds,
      variables,
      limit: LIMITS.outputCharacters,
      functions: Object.fromEntries(functions.map(({ name, signature }) => [name, signature])),
      files: files && Object.fromEntries([...files].map(([path, content]) => [path, content.toString('base64')])),
    });
    for (let patience = seconds * 1000 + GRACE_MS; ; ) {
      const began = performance.now();
      const heard = await interpreter.hear(patience, signal);
      patience -= performance.now() - began;
      if ('output' in heard) {
        const written = Object.entries(heard.files ?? {});
        return { ...heard, files: new Map(written.map(([path, content]) => [path, Buffer.from(content, 'base64')])) };
      }
      const called = 'call' in heard && functions.find(({ name }) => name === heard.call);
      if (!called || patience < 0) {
        const lost = 'lost' in heard ? heard.lost : called ? 'time' : 'crash';
        return { lost, output: { head: '', dropped: 0, tail: '' }, files: new Map() };
      }
      const reply = await called.call(heard.args, heard.keywords);
      const latest = await cell.variables?.();
      interpreter.tell({ ...reply, variables: latest === variables ? undefined : latest });
      variables = latest;
    }
  }
}
