import type { RunResult } from '../core/events.ts';
import type { Usage } from '../core/model.ts';
import type { Evidence } from '../core/surface.ts';

export interface CheckResult {
  /** The field of `expect`, or `check` for a module's function. */
  check: string;
  passed: boolean;
  /** What was wanted and what was found. */
  detail: string;
}

/** One run of one task by one variant. */
export interface Trial extends Partial<Evidence> {
  task: string;
  variant: string;
  repeat: number;
  /** `error`: nothing is known of the agent's skill, as something else went wrong. */
  outcome: 'passed' | 'failed' | 'error';
  /** `outage`: the model's provider failed. `setup`: a key, program, address or setting is wrong. */
  error?: 'outage' | 'setup' | 'crash';
  /** Why it did not pass. */
  reason?: string;
  checks: CheckResult[];
  /** Absent if the run never began. */
  run?: string;
  status?: RunResult['status'];
  answer?: string;
  steps: number;
  /** As if nothing had been cached. So is `seconds`. */
  usage: Usage;
  seconds: number;
  /** What was really used: without cached replies, and with the judge. */
  spent: Usage;
  cachedReplies: number;
  /** A PNG file of the final screen, unless it passed. */
  screenshot?: string;
  /** It was run again because it had failed, which flatters the rate. */
  retried?: boolean;
}

export const tokensOf = ({ inputTokens, outputTokens }: Usage): number => inputTokens + outputTokens;

/** The same for every variant's run of one task with one seed. */
export const seatOf = ({ task, repeat }: Pick<Trial, 'task' | 'repeat'>): string => `${repeat} ${task}`;
