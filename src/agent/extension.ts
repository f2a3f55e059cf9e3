import type { Action, Ending } from '../core/action.ts';
import type { RunResult } from '../core/events.ts';
import type { Message } from '../core/message.ts';
import type { Eyesight, Image } from '../core/model.ts';
import type { OutgoingRequest, Sent } from '../core/request.ts';
import type { Bounds, Point, Screen } from '../core/screen.ts';
import type { BoundCall } from './bind-call.ts';
import type { Step } from './history.ts';
import type { CallResult, Operator } from './operator.ts';

type Soon<Value> = Value | Promise<Value>;

/** A picture of a screen, and what its reader is told of it or of its absence. */
export interface Illustration {
  image?: Image;
  says: Message[];
}

/** Whoever is shown a screen: a model, or a caller by hand. */
export interface Reader {
  eyesight: Eyesight | undefined;
  /** It is to be told of `at(description)`. */
  points: boolean;
}

export type Camera = Pick<Operator, 'screenshot' | 'blindness'>;

/** Something added to the loop. An extension that is switched off is simply absent, from prompt and grammar too. */
export interface Extension {
  actions?: Action[];
  /** Applied to all text as it leaves a surface or a tool. */
  redact?(text: string): string;
  /** The same for a screen, where only what a person reads may change, and a value may span several nodes. */
  redactScreen?(screen: Screen): Screen;
  /** A last check of whole prompts and events, so it may touch nothing that could be an ordinary word. */
  scrub?(text: string): string;
  /** Applied to the result that the user gets, and to nothing that is stored. */
  disclose?(text: string): string;
  /** What to black out in a picture of this screen, which is not redacted. `undefined` means all of it. */
  masks?(screen: Screen): (Bounds | undefined)[];
  /** A digest of the picture of a screen that was just seen, if its nodes are not enough to tell a change. */
  pixels?(screen: Screen, camera: Camera): Promise<string | undefined>;
  illustrate?(screen: Screen, camera: Camera, reader: Reader): Promise<Illustration>;
  /** Finds `at(description)` in what is in view now. Throws an `ActionError` if it cannot. */
  locate?(description: string, camera: Camera, signal: AbortSignal): Promise<Point>;
  /** Does a piece of work off the screen, knowing `known`. Several may run at once. */
  script?(goal: string, known: Message[], signal: AbortSignal): Promise<{ success: boolean; message: string }>;
  /** Runs before each call. Throws an `ActionError` to refuse it, or a `RunOver` to end the run. */
  guard?(call: BoundCall, screen: Screen, signal: AbortSignal): Soon<void>;
  /** Runs once a call that may send something is in the journal, and before the surface is touched. */
  committing?(): Soon<void>;
  /**
   * Runs while a send, already redacted, is held. Throws an `ActionError` or a `RunOver` to stop it. For a send that
   * starts after its call has ended, `call` is the latest one.
   */
  sending?(request: OutgoingRequest, call: BoundCall, screen: Screen, signal: AbortSignal): Soon<void>;
  /** Runs as a send leaves, even if its call never ends. Its `status` is filled in when the answer comes. */
  sent?(sent: Sent): void;
  /** Runs after each call, whether or not it worked. */
  called?(result: CallResult): void;
  /** The user's own lasting rules, which replace the default ones. */
  rules?(): string | undefined;
  /** Earlier tasks of the conversation, oldest first. The oldest go first when the window is full. */
  earlier?(): Message[];
  /** Follows the task and is never cut. It should stay the same all through a run, or caches are lost. */
  briefing?(): Soon<Message[]>;
  /** Stands before the screen and is never cut. */
  context?(screen: Screen): Soon<Message[]>;
  /** Stands before the screen, best first, and is trimmed when the window is full. */
  recall?(screen: Screen): Soon<Message[]>;
  /** What it finds on a subject before planning. A model merges every extension's findings into brief advice. */
  research?(query: string): Soon<Message[]>;
  /** Runs after each look that opens a step. */
  observed?(screen: Screen): Soon<void>;
  /** Runs after each step that did not end the run. It may add to the step's advice. */
  stepped?(step: Step): Soon<void>;
  /** May change an ending, or send the agent back to work with a message. */
  review?(ending: Ending): Soon<Ending | Message>;
  /** Runs however the run ended, while the surface is still open. It may add to the result. */
  finish?(result: RunResult, steps: readonly Step[]): Soon<void>;
}

/** What every extension gives for one hook, in order. */
export async function gather(
  extensions: readonly Extension[],
  hook: (extension: Extension) => Soon<Message[]> | undefined,
): Promise<Message[]> {
  const given = extensions.map(hook).filter((messages) => messages !== undefined);
  return (await Promise.all(given)).flat();
}
