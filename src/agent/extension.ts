import type { Action, Ending } from '../core/action.ts';
import type { RunResult } from '../core/events.ts';
import type { Message } from '../core/message.ts';
import type { OutgoingRequest } from '../core/request.ts';
import type { Screen } from '../core/screen.ts';
import type { SandboxOptions } from '../sandbox/sandbox.ts';
import type { BoundCall } from './bind-call.ts';
import type { CallResult } from './call-result.ts';
import type { Step } from './history.ts';
import type { Notation } from './notation.ts';

type Soon<Value> = Value | Promise<Value>;

/** What an extension adds to a prompt, by the place where it goes. */
export interface PromptParts {
  /** Earlier tasks of the conversation, oldest first. The oldest go first when the window is full. */
  earlier?: Message[];
  /** Follows the task and is never cut. It should stay the same all through a run, or caches are lost. */
  briefing?: Message[];
  /** Stands before the screen and is never cut. */
  context?: Message[];
  /** Stands before the screen, best first, and is trimmed when the window is full. Not every role is given it. */
  recall?(): Soon<Message[]>;
}

/** What the strategies use if they are given it. */
export interface StrategyOptions {
  notation?: Notation;
  /** Lets a subgoal's actions be Python. */
  sandbox?: SandboxOptions;
  /** Does a subgoal that needs no screen, knowing `known`. Several may run at once. */
  offScreen?(goal: string, known: Message[], signal: AbortSignal): Promise<{ success: boolean; message: string }>;
}

/** Something added to the loop. An extension that is switched off is simply absent, from prompt and grammar too. */
export interface Extension {
  actions?: Action[];
  /** Stands around the agent's work. It may pass `next` more options, or do the work itself. */
  strategy?(options: StrategyOptions, next: (options: StrategyOptions) => Promise<Ending>): Promise<Ending>;
  /** Runs after each look that opens a step. */
  observed?(screen: Screen): Soon<void>;
  /** Also for a step that code takes, for which no model is shown the screen. */
  beganStep?(): Soon<void>;
  /** Runs whenever a prompt is built for this screen, the agent's or another role's. */
  prompt?(screen: Screen): Soon<PromptParts>;
  /** What it finds on a subject before planning. A model merges every extension's findings into brief advice. */
  research?(query: string): Soon<Message[]>;
  /** Runs before each call. Throws an `ActionError` to refuse it, or a `RunOver` to end the run. */
  guard?(call: BoundCall, screen: Screen, signal: AbortSignal): Soon<void>;
  /** Runs once a call that may send something is in the journal, and before the surface is touched. */
  committing?(): Soon<void>;
  /**
   * Runs while a send, already redacted, is held. Throws an `ActionError` or a `RunOver` to stop it. For a send that
   * starts after its call has ended, `call` is the latest one.
   */
  sending?(request: OutgoingRequest, call: BoundCall, screen: Screen, signal: AbortSignal): Soon<void>;
  /** Runs after each call, whether or not it worked. */
  called?(result: CallResult): void;
  /** Runs after each step that did not end the run. It may add to the step's advice. */
  stepped?(step: Step): Soon<void>;
  /** May change an ending, or send the agent back to work with a message. */
  review?(ending: Ending): Soon<Ending | Message>;
  /** Runs however the run ended, while the surface is still open. It may add to the result. */
  finish?(result: RunResult, steps: readonly Step[]): Soon<void>;
}

/** What all the extensions add to a prompt, in their order. */
export async function gatherPrompt(extensions: readonly Extension[], screen: Screen) {
  const parts = await Promise.all(extensions.map((extension): Soon<PromptParts> => extension.prompt?.(screen) ?? {}));
  return {
    earlier: parts.flatMap(({ earlier = [] }) => earlier),
    briefing: parts.flatMap(({ briefing = [] }) => briefing),
    context: parts.flatMap(({ context = [] }) => context),
    recall: async () => (await Promise.all(parts.map((part) => part.recall?.() ?? []))).flat(),
  };
}
