import type { Bounds, Screen } from '../core/screen.ts';

export const placeholderOf = (name: string): string => `[secret:${name}]`;
export const SECRET_PLACEHOLDER = /\[secret:(\w+)\]/g;

/** Keeps secrets out of all that a model, a journal or a picture gets. Each method changes every string in a value. */
export interface Redaction {
  /** The names of the secrets that can be typed. */
  readonly names: string[];
  /** For whatever leaves a surface or a tool. */
  redact<Value>(value: Value): Value;
  /** A last check of whole prompts and events, so it touches nothing that could be an ordinary word. */
  scrub<Value>(value: Value): Value;
  /** For the result that the user gets, and for nothing that is stored. */
  disclose<Value>(value: Value): Value;
  /** On a screen only what a person reads may change, and a value may span several nodes. */
  redactScreen(screen: Screen): Screen;
  /** For each of the words that OCR has read in a row: the placeholder of the secret that it may be a part of. */
  findMisread(words: string[]): (string | undefined)[];
  /** What to black out in a picture of a screen, where `undefined` is all of it. Absent while nothing is hidden. */
  readonly masks: ((screen: Screen) => (Bounds | undefined)[]) | undefined;
}
