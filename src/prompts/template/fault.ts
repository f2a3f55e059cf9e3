import { ErrandError } from '../../core/errors.ts';

/** A file's whole text, front matter included, so that offsets count from its first character. */
export interface Source {
  file: string;
  text: string;
}

export interface Fault {
  file: string;
  line: number;
  column: number;
  text: string;
  severity: 'error' | 'warning';
}

/** Each check stops here, so that a file of nothing but faults is refused at once. */
export const MAX_FAULTS = 100;

export function faultAt(source: Source, offset: number, text: string, severity: Fault['severity'] = 'error'): Fault {
  const lines = source.text.slice(0, offset).split('\n');
  return { file: source.file, line: lines.length, column: [...(lines.at(-1) ?? '')].length + 1, text, severity };
}

export const printFault = ({ file, line, column, text, severity }: Fault): string =>
  `${file}:${line}:${column}: ${severity === 'warning' ? 'warning: ' : ''}${text}`;

export class TemplateError extends ErrandError {
  readonly fault: Fault;

  constructor(source: Source, offset: number, text: string) {
    const fault = faultAt(source, offset, text);
    super('input', printFault(fault));
    this.fault = fault;
  }
}

/** A fault that does not know its place. The evaluator gives it that of the expression at hand. */
class UnplacedError extends ErrandError {
  constructor(text: string) {
    super('input', text);
  }
}

export function refuse(text: string): never {
  throw new UnplacedError(text);
}

export function placed(error: unknown, source: Source, offset: number): unknown {
  if (error instanceof UnplacedError) return new TemplateError(source, offset, error.message);
  // The engine's own limits: the call stack, and the length of a string or an array.
  if (error instanceof RangeError) return new TemplateError(source, offset, 'This is too deep or too large to render.');
  return error;
}
