import { printCall } from '../core/call.ts';
import type { ReplyForm } from '../core/model.ts';
import { parseReply } from '../core/parse-reply.ts';
import type { Step } from './history.ts';
import type { RunContext } from './run-context.ts';

/** What the `<action>` of a reply is written in. */
export interface Dialect {
  readonly isPython: boolean;
  /** The replies that a model held to a grammar may give, given those that are one call. */
  forms(calls: ReplyForm[], run: RunContext): ReplyForm[];
  /** Does what a reply says, and fills in the step. Throws an `ActionError` if the reply cannot be used. */
  carryOut(reply: string, step: Step, run: RunContext): Promise<void>;
}

/** Notes what the model has decided, before any of it is done. */
export function decide(step: Step, run: RunContext, thought: string, calls: string[]): void {
  const decision = run.operator.redact({ thought, calls });
  run.emit({ type: 'decided', ...decision });
  step.thought = decision.thought;
  step.action = decision.calls.join('\n');
}

/** One call a line. */
export const CALLS: Dialect = {
  isPython: false,
  forms: (calls) => calls,
  async carryOut(reply, step, run) {
    const { thought, calls } = parseReply(reply);
    decide(step, run, thought, calls.map(printCall));
    step.results = await run.operator.performAll(calls, run.signal, run.settings.maxCalls, run.notation);
  },
};
