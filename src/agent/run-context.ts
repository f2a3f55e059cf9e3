import type { Emit } from '../core/events.ts';
import type { Model } from '../core/model.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RequestKeeper } from '../runs/requests.ts';
import type { Extension } from './extension.ts';
import type { History } from './history.ts';
import type { Meter } from './meter.ts';
import type { Operator } from './operator.ts';
import type { Plan } from './plan.ts';
import type { ProgressGuard } from './progress-guard.ts';

export interface AgentOptions {
  strategy: string;
  maxCalls: number;
  thought: 'optional' | 'required' | 'none';
  guide: boolean;
  graph: boolean;
  note?: string | undefined;
  language?: string | undefined;
}

/** What it takes to put a question to a model and account for it. */
export interface ModelAccess {
  prompts: Prompts;
  /** The model for a role; `agent` is the acting one. */
  modelFor(role: string): Promise<Model>;
  meter: Meter;
  emit: Emit;
  signal: AbortSignal;
  keepRequest?: RequestKeeper;
  /** Keeps secrets out of what is sent and of what comes back. */
  censor?: Pick<Operator, 'redact' | 'scrub'>;
}

/** Everything that one run works with. */
export interface RunContext extends ModelAccess {
  task: string;
  options: AgentOptions;
  surface: { readonly name: string };
  operator: Operator;
  extensions: readonly Extension[];
  progress: ProgressGuard;
  history: History;
  /** `plan.current` is the subgoal at hand, and `plan.over` those that have ended, with their results. */
  plan: Plan;
  /** Messages from the user that the agent has not been given yet. */
  inbox: string[];
  now(): Date;
}
