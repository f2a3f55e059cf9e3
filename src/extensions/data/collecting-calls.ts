import { z } from 'zod';
import { controlArgument } from '../../core/action.ts';

import { clientCall } from '../common/client-call.ts';

export const collect = { name: 'collect', args: z.object({ rows: z.unknown() }) };

export const collectTable = {
  name: 'collect_table',
  args: z.object({
    id: controlArgument().optional(),
    text: z.string().optional(),
    columns: z.array(z.string()).optional(),
    decimal: z.enum(['.', ',']).optional(),
    dates: z.enum(['dmy', 'mdy']).optional(),
    next: z.union([z.boolean(), z.string().trim().min(1)]).optional(),
  }),
};

export const clientTable = clientCall(collectTable.name, collectTable.args.pick({ id: true, text: true, next: true }));
