import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../../core/errors.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { runFolder } from '../../runs/journal.ts';
import { listRuns, type RunSummary } from '../../runs/list-runs.ts';
import { readOutcome } from '../../runs/outcomes.ts';
import { rateRun } from '../../runtime/rate-run.ts';
import { openScope } from '../prompt-scope.ts';
import { exchangesOf, journalOf } from '../recorded.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { modelReply, runId, runState, runSummary, stepNumber } from '../schemas.ts';
import type { Services } from '../services.ts';
import { showChat, shownChat } from '../show-chat.ts';

const outcome = z.object({
  rating: z.enum(['good', 'bad']).optional(),
  metrics: z.record(z.string(), z.number()).optional(),
});

/** A run is still shown when its profile is gone. */
function promptsOf(services: Services, run: string): Prompts | undefined {
  try {
    return openScope(services, { run }).prompts;
  } catch (error) {
    if (error instanceof ErrandError) return undefined;
    throw error;
  }
}

export const HISTORY_ROUTES = {
  'GET /runs': route({
    summary: 'List runs, newest first',
    input: z.object({
      search: z.string().max(1000).optional().describe('words that must all be in the task, answer, model or id'),
      status: runSummary.shape.status.optional().describe('needs_user also finds a run that waits for an answer now'),
      limit: z.coerce.number().int().min(1).optional(),
    }),
    reply: z.array(runSummary.extend({ state: runState.optional().describe('of a run that is under way') })),
    handle({ search = '', status, limit }, { home, runs }) {
      const words = search.toLowerCase().split(/\s+/);
      const fits = (run: RunSummary) => {
        const text = [run.task, run.answer, run.model, run.run].join('\n').toLowerCase();
        const waits = status === 'needs_user' && runs.own(run.run)?.state.phase === 'waiting';
        return (!status || run.status === status || waits) && words.every((word) => text.includes(word));
      };
      const stateOf = ({ run, status }: RunSummary) => (status === 'running' ? runs.stateOf(run) : undefined);
      return listRuns(home, { limit, fits }).map((summary) => ({ ...summary, state: stateOf(summary) }));
    },
  }),
  'GET /runs/:run/steps/:step/requests': route({
    summary: 'What a step sent to models, exactly, with the file that each part came from, and the replies',
    input: z.object({ run: runId, step: stepNumber }),
    reply: z.array(z.object({ role: z.string(), chat: shownChat, reply: modelReply.optional() })),
    handle({ run, step }, services) {
      const prompts = promptsOf(services, run);
      return exchangesOf(services, run, step).map(({ asked, replied }) => ({
        role: asked.role,
        chat: showChat(asked, prompts),
        reply: replied && modelReply.parse(replied),
      }));
    },
  }),
  'GET /runs/:run/screenshots/:file': route({
    summary: 'A screenshot that a "recorded" event names',
    input: z.object({ run: runId, file: z.string().regex(/^[\w-]+\.png$/, 'expected a name such as step-1.png') }),
    reply: 'image/png',
    handle({ run, file }, { home }, context) {
      const path = join(runFolder(home, run), file);
      if (!existsSync(path)) throw new Refusal(404, `Run ${run} has no screenshot ${file}.`);
      return context.body(readFileSync(path), 200, { 'content-type': 'image/png' });
    },
  }),
  'GET /runs/:run/outcome': route({
    summary: "A run's rating and metrics",
    input: z.object({ run: runId }),
    reply: outcome,
    handle({ run }, { home, runs }) {
      runs.stateOf(run);
      return outcome.parse(readOutcome(home, run));
    },
  }),
  'POST /runs/:run/outcome': route({
    summary: 'Rate a run, or give it metrics. Experiments are decided by these',
    input: outcome.extend({
      run: runId,
      ended: z.number().optional().describe('the time of the "ended" event that is meant'),
    }),
    reply: outcome,
    async handle({ run, ended, ...given }, { home, runs }) {
      runs.stateOf(run);
      if (ended !== undefined && journalOf(home, run).at(-1)?.at !== ended) {
        throw new Refusal(409, 'This run has been resumed since. Reload the page to see how it ended.');
      }
      await rateRun(run, given, { home });
      return outcome.parse(readOutcome(home, run));
    },
  }),
};
