import type { Message } from './message.ts';

/**
 * `input`: a bad call, flag or file. `setup`: something the machine lacks, or a bad key.
 * `model`: the model's provider failed. `surface`: the browser or device is gone for good.
 */
export type ErrorKind = 'input' | 'setup' | 'model' | 'surface';

/** A fault told to the user: its message names the cause and the way out, so it is printed with no stack. */
export class ErrandError extends Error {
  override readonly name = 'ErrandError';
  readonly kind: ErrorKind;

  constructor(kind: ErrorKind, message: string, options?: ErrorOptions) {
    super(message, options);
    this.kind = kind;
  }
}

/** A model turned out to take no pictures. It has no `eyesight` from then on, so the question can be put again. */
export class ImageRefused extends ErrandError {
  constructor(model: string, reason: string) {
    super('model', `${model} takes no pictures (${reason}), so it is sent no more. --vision off spares the try.`);
  }
}

/** `timeout`: a deadline passed. `raced`: the page went away while the input was being sent. */
export type Interruption = 'timeout' | 'raced';

/** A call that failed in a way the model can work around. The run goes on, and the model reads `advice`. */
export class ActionError extends Error {
  override readonly name = 'ActionError';
  readonly advice: Message;
  /** Set if the call was cut short, so that it may or may not have taken effect. */
  readonly interruption: Interruption | undefined;

  constructor(advice: Message, interruption?: Interruption) {
    super(advice.prompt);
    this.advice = advice;
    this.interruption = interruption;
  }
}

export const errorText = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

const FILE_FAULTS: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space and try again',
  EDQUOT: 'the disk quota is used up. Free some space and try again',
  EACCES: 'permission is denied. Change its permissions or use another place',
  EPERM: 'permission is denied. Change its permissions or use another place',
  EROFS: 'the file system is read-only. Use another place',
  ENOENT: 'it does not exist. Check the path',
  EISDIR: 'it is a folder, not a file. Check the path',
  ENOTDIR: 'a part of its path is a file, not a folder. Check the path',
  EEXIST: 'a file is in the way. Move it or use another place',
};

/** Turns a file system error into one that a user can act on. Any other error is returned as it is. */
export function explainFileError(error: unknown, path = (error as NodeJS.ErrnoException | undefined)?.path): unknown {
  const fault = FILE_FAULTS[errorCode(error) ?? ''];
  return fault ? new ErrandError('setup', `Cannot use ${path ?? 'a file'}: ${fault}.`, { cause: error }) : error;
}
