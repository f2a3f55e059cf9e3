import { z } from 'zod';
import { defineAction } from '../../../core/action.ts';
import { ActionError, ErrandError } from '../../../core/errors.ts';
import { message } from '../../../core/message.ts';
import { withoutNumerals } from '../../../core/numeral.ts';
import type { ExtensionDefinition } from '../../common/extension-host.ts';

const PATHS_SHOWN = 20;

const declared = {
  name: 'extract',
  args: z.object({
    instruction: z.string().trim().min(1).max(2000),
    schema: z.record(z.string(), z.unknown()).optional(),
  }),
};

/** Has a model take data from the whole page, and holds each value to the page's text. */
export const extract: ExtensionDefinition = {
  actions: [declared],
  offer: () => ({ actions: [declared], forClients: true }),
  create(host) {
    const action = defineAction({
      ...declared,
      effect: 'read',
      does: 'report',
      async run({ instruction, schema }, { signal }) {
        const { extractData } = await import('./extract-data.ts');
        const given = schema && (withoutNumerals(schema) as object);
        const found = await extractData(host, instruction, given, signal).catch((error) => {
          const isBadSchema = error instanceof ErrandError && error.kind === 'input';
          throw isBadSchema ? new ActionError(message('errors/extract/refused', { reason: error.message })) : error;
        });
        const told = {
          data: JSON.stringify(found.data),
          unverified: found.unverified.slice(0, PATHS_SHOWN),
          more: Math.max(0, found.unverified.length - PATHS_SHOWN),
          missing: found.missing.slice(0, PATHS_SHOWN),
          partial: found.partial,
        };
        return { says: [message('effects/extract/extracted', told)], value: found };
      },
    });
    return { actions: [action] };
  },
};
