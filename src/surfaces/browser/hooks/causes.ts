import { enterAuthor, reachedBy } from './authors.ts';
import type { Author } from './channel.ts';

/** The chain of timers and requests through which an action led to the code that is running. */
export interface Cause {
  action: number;
  steps: string[];
  /** The sum of the chain's timer delays. */
  delay: number;
}

export const BACKGROUND: Cause = { action: -1, steps: [], delay: 0 };

const LONGEST_ACTION_MS = 30_000;
/** Enough turns of the microtask queue for the `await`s that follow a callback. */
const MICROTASK_TURNS = 24;

const later = queueMicrotask.bind(window);
const now = performance.now.bind(performance);

/** Loading the document counts as action 0. */
let root: Cause = { action: 0, steps: [], delay: 0 };
let endsAt = document.readyState === 'loading' ? now() + LONGEST_ACTION_MS : 0;
/** The hooks came after the page, so they have not seen its timers being set. */
const isAdopted = endsAt === 0 && location.protocol !== 'about:';
let entered: Cause | undefined;
let turnsLeft = 0;

export const pendingWork = new Map<unknown, number>();

export const isActing = (): boolean => now() < endsAt;

export const isLoadingAction = (): boolean => root.action === 0;

/** The cause of the running code, if that is the current action. Code of unknown origin is taken to be. */
export function actionCause(): Cause | undefined {
  const cause = entered ?? root;
  return cause.action === root.action && isActing() ? cause : undefined;
}

function countDown(): void {
  if (--turnsLeft > 0) return void later(countDown);
  entered = undefined;
  enterAuthor(undefined);
}

/** Lays the running callback, and the promise continuations that it sets off, to `cause` and `author`. */
export function enter(cause: Cause, author: Author): void {
  entered = cause;
  enterAuthor(author);
  if (turnsLeft <= 0) later(countDown);
  turnsLeft = MICROTASK_TURNS;
}

export const timesTaken = (cause: Cause, step: string): number => cause.steps.filter((one) => one === step).length;

export const extend = (cause: Cause, step: string, delay = 0): Cause => ({
  action: cause.action,
  steps: [...cause.steps.slice(-15), step],
  delay: cause.delay + delay,
});

/** An action that is still being waited for goes on, as it does while a user is asked about its request. */
export function prolongAction(): void {
  if (isActing()) endsAt = now() + LONGEST_ACTION_MS;
}

export function beginAction(): void {
  reachedBy('call');
  root = { action: root.action + 1, steps: [], delay: 0 };
  endsAt = now() + LONGEST_ACTION_MS;
  pendingWork.clear();
}

export function endAction(): void {
  if (isAdopted) reachedBy('page');
  endsAt = 0;
  pendingWork.clear();
}
