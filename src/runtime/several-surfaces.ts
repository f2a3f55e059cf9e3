import { z } from 'zod';
import { type Action, choiceArgument, defineAction } from '../core/action.ts';
import { ActionError } from '../core/errors.ts';
import { message } from '../core/message.ts';
import { IdCounter, type Surface } from '../core/surface.ts';

export const declareSwitch = (choices: string[]) => ({
  name: 'switch_surface',
  args: z.object({ name: choiceArgument(() => choices) }),
});

/** Several surfaces as one. Each stays as it was left while another is at hand. */
function combine(members: Surface[], first: Surface): Surface {
  let current = first;
  const names = members.map(({ name }) => name);
  const actionOn = (member: Surface, name: string) => member.actions.find((action) => action.name === name);
  // The prompt lists the same calls in the same order on every surface, so that a switch loses no cache.
  const everyAction = [...new Map(members.flatMap(({ actions }) => actions).map((one) => [one.name, one])).values()];
  const elsewhere = (action: Action): Action => ({
    ...action,
    offered: () => false,
    async run() {
      const surfaces = members.filter((member) => actionOn(member, action.name)).map(({ name }) => name);
      throw new ActionError(message('errors/other-surface', { call: action.name, current: current.name, surfaces }));
    },
  });
  const switchSurface = () =>
    defineAction({
      ...declareSwitch(names.filter((name) => name !== current.name)),
      effect: 'leave',
      async run({ name }, { redact }) {
        const next = members.find((member) => member.name === name.trim().toLowerCase());
        if (!next) throw new ActionError(message('errors/no-such-surface', { name, surfaces: names }));
        const navigated = next !== current;
        const copied = next.offerToPaste && (await browser?.takeCopied?.());
        // Any program can read the desktop's clipboard.
        const isSecret = Boolean(copied) && redact?.(copied ?? '') !== copied;
        if (copied && !isSecret) await next.offerToPaste?.(copied);
        current = next;
        return { navigated, says: copied ? [message('effects/carried', { isSecret })] : [] };
      },
    });
  const browser = members.find(({ visit }) => visit);
  return {
    name: names.join(','),
    get kind() {
      return current.kind;
    },
    get seesRequests() {
      return current.seesRequests;
    },
    get actions() {
      return [...everyAction.map((one) => actionOn(current, one.name) ?? elsewhere(one)), switchSurface()];
    },
    observe: (signal) => current.observe(signal),
    screenshot: () => current.screenshot(),
    get textOf() {
      return current.textOf;
    },
    table: members.some(({ table }) => table) ? async (which, signal) => current.table?.(which, signal) : undefined,
    wholePage: async (signal) => current.wholePage?.(signal),
    tables: async (signal) => current.tables?.(signal),
    get seek() {
      return current.seek;
    },
    reveal: async (id, signal) => current.reveal?.(id, signal),
    focus: async (id, signal) => current.focus?.(id, signal),
    skipIds: first.skipIds,
    nextId: first.nextId,
    saveState: browser?.saveState,
    restoreState: browser?.restoreState,
    visit: browser?.visit,
    evaluate: browser?.evaluate,
    missesSendsOf: browser?.missesSendsOf,
    watchSends: browser?.watchSends,
    filterRequests: browser?.filterRequests,
    takeEvidence: browser?.takeEvidence,
    debugger: browser?.debugger,
    downloads: browser?.downloads,
    close: async () => void (await Promise.all(members.map((member) => member.close()))),
  };
}

/** Opens them all now, so that a missing phone is known before any work is done. The first is the one at hand. */
export async function openSurfaces(
  names: string[],
  open: (name: string, ids: IdCounter) => Promise<Surface>,
): Promise<Surface> {
  const ids = new IdCounter();
  const outcomes = await Promise.allSettled(names.map((name) => open(name, ids)));
  const members = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
  const failure = outcomes.find((outcome) => outcome.status === 'rejected');
  const [first] = members;
  if (first && !failure) return members.length > 1 ? combine(members, first) : first;
  await Promise.allSettled(members.map((member) => member.close()));
  throw failure?.reason;
}
