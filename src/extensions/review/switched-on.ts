import type { RunContext } from '../../agent/run-context.ts';

/** A switch that is left unset is on while a plan is in use. */
export const isOn = (setting: boolean | undefined, { settings: { strategy }, plan }: RunContext): boolean =>
  setting ?? (plan.inUse && (strategy === 'planned' || strategy === 'auto'));
