import { refuse } from './fault.ts';

export const MAX_DEPTH = 64;
export const MAX_TEMPLATE_BYTES = 2 ** 20;
const MAX_ITEMS = 100_000;
const MAX_CHARACTERS = 4_000_000;
const MAX_STEPS = 1_000_000;
const CHARACTERS_A_STEP = 32;

// Rendering is synchronous, so one meter serves a prompt and every message inside it.
let steps = 0;
let depth = 0;

const figure = (limit: number): string => limit.toLocaleString('en');

export function spend(count = 1): void {
  steps += count;
  if (steps > MAX_STEPS) refuse(`Rendering is over the limit of ${figure(MAX_STEPS)} steps. Shorten the loops.`);
}

export function limitOutput(length: number): void {
  if (length > MAX_CHARACTERS) refuse(`The text is over the limit of ${figure(MAX_CHARACTERS)} characters.`);
}

/** Call it before building a text of this length. */
export function allowText(length: number): void {
  limitOutput(length);
  spend(Math.max(0, length) / CHARACTERS_A_STEP);
}

/** Call it before building a list of this length. */
export function allowItems(length: number): void {
  if (length > MAX_ITEMS) refuse(`The list is over the limit of ${figure(MAX_ITEMS)} items.`);
  spend(Math.max(0, length));
}

/** Runs one include, macro or message. The outermost starts the meter. */
export function deeper<Result>(work: () => Result): Result {
  if (depth === 0) steps = 0;
  if (depth >= MAX_DEPTH)
    refuse(`Includes and macros are nested over the limit of ${MAX_DEPTH} deep. Look for a cycle.`);
  depth++;
  try {
    return work();
  } finally {
    depth--;
  }
}
