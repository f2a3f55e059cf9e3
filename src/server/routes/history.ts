import { z } from 'zod';
import { listRuns } from '../../runs/list-runs.ts';
import { route } from '../route.ts';
import { runSummary } from '../schemas.ts';

export const HISTORY_ROUTES = {
  'GET /runs': route({
    summary: 'List runs, newest first',
    input: z.object({
      search: z.string().max(1000).optional().describe('words that must all be in the task, answer, model or id'),
      status: runSummary.shape.status.optional(),
      limit: z.coerce.number().int().min(1).optional(),
    }),
    reply: z.array(runSummary),
    handle({ search = '', status, limit }, { home }) {
      const words = search.toLowerCase().split(/\s+/);
      const found = listRuns(home).filter((run) => {
        const text = [run.task, run.answer, run.model, run.run].join('\n').toLowerCase();
        return (!status || run.status === status) && words.every((word) => text.includes(word));
      });
      return found.slice(0, limit);
    },
  }),
};
