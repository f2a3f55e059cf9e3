import { done, fail } from '../agent/ending-actions.ts';
import type { Settings } from '../config/settings.ts';
import type { Action } from '../core/action.ts';
import { FEATURES } from '../features/features.ts';
import { SURFACES } from './surfaces.ts';

type Declared = Pick<Action, 'name' | 'args'>;

async function surfaceActions(names: string[]): Promise<Declared[]> {
  return (await Promise.all(names.map((name) => SURFACES[name]?.actions() ?? []))).flat();
}

/** The name and arguments of every call there is on these surfaces, had without starting any. */
export async function knownActions(surfaces = Object.keys(SURFACES)): Promise<Declared[]> {
  return [...(await surfaceActions(surfaces)), done, fail, ...FEATURES.flatMap((feature) => feature.actions ?? [])];
}

/** The calls that can be made by hand, with no run. */
export async function handActions({ surface, without }: Settings): Promise<Declared[]> {
  return (await surfaceActions(surface.split(','))).filter(({ name }) => !without.includes(name));
}
