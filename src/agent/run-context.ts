import type { Emit } from '../core/events.ts';
import type { Message } from '../core/message.ts';
import type { Model } from '../core/model.ts';
import { printScreen } from '../core/print-screen.ts';
import type { Screen } from '../core/screen.ts';
import type { Prompts } from '../prompts/prompts.ts';
import type { RequestKeeper } from '../runs/requests.ts';
import type { EvidenceRecord } from './evidence-record.ts';
import type { Extension, StrategyOptions } from './extension.ts';
import type { History } from './history.ts';
import type { HouseRules } from './house-rules.ts';
import type { Meter } from './meter.ts';
import type { Operator } from './operator.ts';
import type { Plan } from './plan.ts';
import type { ProgressGuard } from './progress-guard.ts';
import type { Redaction } from './redaction.ts';
import type { AgentSettings } from './settings.ts';

/** What it takes to put a question to a model and account for it. */
export interface ModelAccess extends HouseRules {
  prompts: Prompts;
  /** The model for a role; `agent` is the acting one. */
  modelFor(role: string): Promise<Model>;
  meter: Meter;
  emit: Emit;
  signal: AbortSignal;
  keepRequest?: RequestKeeper;
  redaction?: Redaction;
}

/** Everything that one run works with. */
export interface RunContext extends ModelAccess, StrategyOptions {
  task: string;
  settings: AgentSettings;
  redaction: Redaction;
  operator: Operator;
  extensions: readonly Extension[];
  progress: ProgressGuard;
  evidence: EvidenceRecord;
  history: History;
  /** `plan.current` is the subgoal at hand, and `plan.over` those that have ended, with their results. */
  plan: Plan;
  /** Messages from the user that the agent has not been given yet. */
  inbox: string[];

  now(): Date;
}

/** Journals the screen that a step opens on, and shows it to the extensions. */
export async function announceScreen({ emit, extensions }: RunContext, screen: Screen): Promise<void> {
  emit({ type: 'observed', location: screen.location, screen: printScreen(screen) });
  for (const extension of extensions) await extension.observed?.(screen);
  for (const extension of extensions) await extension.beganStep?.();
}

export const adviceEvent = ({ prompts }: RunContext, advice: Message) =>
  ({ type: 'advised', code: advice.prompt, text: prompts.render(advice) }) as const;
