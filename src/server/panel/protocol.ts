import { z } from 'zod';
import { storeName } from '../../config/store-name.ts';
import type { RunResult } from '../../core/events.ts';
import type { RunState } from '../schemas.ts';

/**
 * One socket carries one task. A frame that starts with `!` holds one of the messages below as JSON, and any other is
 * the DevTools protocol. The socket's subprotocols are this name, which changes when they do, and the paired key.
 */
export const PROTOCOL = 'errand-panel-1';

const selection = z.object({ text: z.string().max(10_000), cut: z.boolean() });

export const fromPanel = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('start'),
    task: z.string(),
    conversation: storeName,
    profile: storeName.optional(),
    /** The target to begin in. Without one, the task gets a new tab. */
    front: z.string().optional(),
    /** The address that it is at. */
    address: z.string().optional(),
    selection: selection.optional(),
  }),
  /** In place of `start`: the person does the job, until `finish`. */
  z.object({ type: z.literal('record'), task: z.string().max(100_000), front: z.string().optional() }),
  z.object({ type: z.literal('finish') }),
  z.object({ type: z.literal('steer'), text: z.string().max(100_000) }),
  z.object({ type: z.literal('answer'), question: z.int(), answer: z.union([z.string().max(100_000), z.boolean()]) }),
  z.object({ type: z.literal('ping') }),
]);

export type FromPanel = z.output<typeof fromPanel>;
export type Start = Extract<FromPanel, { type: 'start' }>;
export type RecordRequest = Extract<FromPanel, { type: 'record' }>;
export type Selection = z.output<typeof selection>;

/** One line of a task's progress. */
export interface Entry {
  kind: 'thought' | 'call' | 'note' | 'user';
  text: string;
  /** What a call changed, or why it failed. */
  detail?: string;
  /** Absent while a call is under way. */
  ok?: boolean;
}

export type Progress = Pick<RunState, 'phase' | 'question' | 'notice'>;

/** A recording's has its `script` and its `run`. */
export type Outcome = Pick<RunResult, 'status' | 'answer'> &
  Partial<Pick<RunResult, 'steps' | 'usage' | 'run'> & { script: string }>;

export type ToPanel =
  /** `replaces` is set when a call that was under way has ended. */
  | { type: 'entry'; entry: Entry; replaces: boolean }
  /** All of a recording so far. */
  | { type: 'steps'; entries: Entry[] }
  | { type: 'state'; state: Progress }
  | { type: 'ended'; outcome: Outcome };

export interface Status {
  protocol: typeof PROTOCOL;
  model: string;
  profiles: string[];
}
