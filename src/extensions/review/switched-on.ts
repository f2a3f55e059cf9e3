import type { RunContext } from '../../agent/run-context.ts';
import type { Settings } from '../../config/settings.ts';

/** For a switch that, left unset, is on while a plan is in use. Undefined if it can never be on in this run. */
export function switchedOn(
  setting: boolean | undefined,
  { strategy }: Settings,
  context: () => RunContext,
): (() => boolean) | undefined {
  const mayPlan = strategy === 'planned' || strategy === 'auto';
  return (setting ?? mayPlan) ? () => setting ?? context().plan.inUse : undefined;
}
