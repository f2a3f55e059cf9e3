import { defineAction } from '../../core/action.ts';
import { clientCall } from '../common/client-call.ts';
import type { ExtensionDefinition } from '../common/extension-host.ts';
import { EXPECT_ARGUMENTS, TEXT_ARGUMENTS } from '../common/page/arguments.ts';

const expect = clientCall('expect', EXPECT_ARGUMENTS);
const text = clientCall('text', TEXT_ARGUMENTS);

/** A script's `expect` and `text` for a client, whose calls then export as the same lines. */
export const checks: ExtensionDefinition = {
  offer: () => ({ actions: [expect, text], forClients: 'only' }),
  create({ run, operator }) {
    if (run) return undefined;
    const reading = { effect: 'read', does: 'report' } as const;
    const load = () => import('./read-checks.ts');
    return {
      actions: [
        defineAction({
          ...expect,
          ...reading,
          takesNumerals: true,
          run: async (args, { signal }) => (await load()).expectOnPage(operator, args, signal),
        }),
        defineAction({
          ...text,
          ...reading,
          run: async (args, { signal }) => (await load()).textOnPage(operator, args, signal),
        }),
      ],
    };
  },
};
