import { done, fail } from '../agent/ending-actions.ts';
import { type Action, descriptionOf, signatureOf } from '../core/action.ts';
import type { Message } from '../core/message.ts';
import type { ExtensionFactory, Offer } from '../extensions/common/extension-host.ts';
import { EXTENSIONS } from '../extensions/extensions.ts';
import type { Setup } from './resources.ts';
import type { Settings } from './settings.ts';
import { declareSwitch } from './several-surfaces.ts';
import { SURFACES, surfaceNames } from './surfaces.ts';
import { switchedOff } from './switched-off.ts';

/** That this compiles shows that every setting which an extension reads is declared by some part. */
export const FACTORIES: readonly ExtensionFactory<Settings>[] = EXTENSIONS;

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
    ...FACTORIES.flatMap((extension) => extension.actions ?? []),
  ];
}

/** What the description of `act` is made from, for MCP and for a coding agent's skill. */
export async function clientBriefing(setup: Setup) {
  const { actions, briefing } = await offeredActions(setup, 'client');
  const listed = actions.map((action) => ({ signature: signatureOf(action), description: descriptionOf(action) }));
  return { surface: setup.settings.surface, actions: listed, briefing };
}

/** The calls that these settings come to, in a run or for a client, and what their caller must know. */
export async function offeredActions(
  { settings, environment, chosen }: Setup,
  caller: 'run' | 'client',
): Promise<{ actions: Declared[]; briefing: Message[] }> {
  const offers = FACTORIES.map(
    (extension): Offer => extension.offer?.(settings, environment) ?? { actions: extension.actions ?? [] },
  );
  const usable =
    caller === 'run'
      ? [{ actions: [done, fail] }, ...offers.filter(({ forClients }) => forClients !== 'only')]
      : offers.filter(({ forClients }) => forClients);
  const all = [
    ...(await surfaceActions(surfaceNames(settings))),
    ...usable.flatMap((offer): Declared[] => offer.actions),
  ];
  return {
    actions: all.filter(({ name }) => !switchedOff(caller === 'run' ? settings : chosen).includes(name)),
    briefing: usable.flatMap((offer: Offer) => offer.briefing ?? []),
  };
}
