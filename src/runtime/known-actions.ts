import { done, fail } from '../agent/ending-actions.ts';
import type { Action } from '../core/action.ts';
import type { Message } from '../core/message.ts';
import type { Offer } from '../extensions/extension-host.ts';
import { EXTENSIONS } from '../extensions/extensions.ts';
import type { Setup } from './resources.ts';
import { declareSwitch } from './several-surfaces.ts';
import { SURFACES, surfaceNames } from './surfaces.ts';

type Declared = Pick<Action, 'name' | 'args'>;

async function surfaceActions(names: string[]): Promise<Declared[]> {
  const all = (await Promise.all(names.map((name) => SURFACES[name]?.actions() ?? []))).flat();
  const distinct = [...new Map(all.map((action) => [action.name, action])).values()];
  return names.length > 1 ? [...distinct, declareSwitch(names)] : distinct;
}

/** The name and arguments of every call there is on these surfaces, had without starting any. */
export async function knownActions(surfaces = Object.keys(SURFACES)): Promise<Declared[]> {
  return [
    ...(await surfaceActions(surfaces)),
    done,
    fail,
    ...EXTENSIONS.flatMap((extension) => extension.actions ?? []),
  ];
}

/** The calls that these settings come to, in a run or by hand, and what their caller must know. */
export async function offeredActions(
  { settings, environment, withoutByHand }: Setup,
  caller: 'run' | 'hand',
): Promise<{ actions: Declared[]; briefing: Message[] }> {
  const offers = EXTENSIONS.map(
    (extension): Offer => extension.offer?.(settings, environment) ?? { actions: extension.actions ?? [] },
  );
  const usable = caller === 'run' ? [{ actions: [done, fail] }, ...offers] : offers.filter((offer) => offer.byHand);
  const all = [
    ...(await surfaceActions(surfaceNames(settings))),
    ...usable.flatMap((offer): Declared[] => offer.actions),
  ];
  return {
    actions: all.filter(({ name }) => !(caller === 'run' ? settings.without : withoutByHand).includes(name)),
    briefing: usable.flatMap((offer: Offer) => offer.briefing ?? []),
  };
}
