import type { Call } from './call.ts';
import type { Sent } from './request.ts';
import type { Control, Screen } from './screen.ts';

/** One thing that a person did, as the call that would do it again. */
export interface ShownCall {
  kind: 'call';
  /** Its ids are those of `before`. */
  call: Call;
  targets: Control[];
  /** What it typed is a secret, which gets this name. */
  secret?: string;
}

/** A text that the person marked on `before`. */
export interface ShownMark {
  kind: 'mark';
  as: 'result' | 'check';
  text: string;
}

/** Something that no call would do again. If it `matters`, a script without it would not do the job. */
export interface ShownGap {
  kind: 'gap';
  text: string;
  matters: boolean;
}

export type ShownStep = (ShownCall | ShownMark | ShownGap) & {
  before: Screen;
  /** Absent if the next step came before the page had settled. */
  after?: Screen | undefined;
  sent: Sent[];
};

/** A person at work on a surface, being watched. Nothing in it is redacted. */
export interface Demonstration {
  /** Begins to count what is done, from the page in front. */
  begin(): Promise<void>;
  /** The steps so far. The latest may still change, as when a second click makes a double click. */
  steps(): ShownStep[];
  /** The size of the page in view, as WIDTHxHEIGHT. */
  readonly viewport: string | undefined;
  /** Resolves when the person has closed the tab that it began in, or the browser. */
  readonly left: Promise<void>;
  /** Shows the person a line on the page. */
  tell(text: string): void;
  /** Waits a moment for the last step's outcome, and stops watching. */
  end(): Promise<void>;
}
