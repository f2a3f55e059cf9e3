import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { keptFolder, reportPath } from '../../eval/keep-results.ts';
import { findSuites } from '../../eval/suite/find-suites.ts';
import { MAX_REPEATS } from '../../eval/suite/schema.ts';
import type { EvaluationView } from '../kept-evaluations.ts';
import { planEvaluation } from '../plan-evaluation.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { askedSettings, NOTHING, variantList } from '../schemas.ts';
import type { Services } from '../services.ts';

const one = z.object({ id: z.string().regex(/^[^\\/\0]{0,200}-[\da-f]{8}$/, 'expected the id of an evaluation') });

const listed = z.object({
  id: z.string(),
  suite: z.string(),
  variants: z.array(z.string()),
  status: z
    .enum(['running', 'finished', 'stopped', 'interrupted', 'failed'])
    .describe('interrupted: its server ended first'),
  time: z.string(),
  total: z.int().describe('how many runs it takes'),
  error: z.string().optional(),
});

const summary = listed.extend({
  done: z.int().describe('how many of its runs have ended'),
  errors: z.int().describe('how many of those met an error'),
  passed: z.int(),
  winner: z.string().nullable(),
});

const summaryOf = (view: EvaluationView): z.output<typeof summary> => ({
  ...listed.parse(view),
  done: view.trials.length,
  errors: view.trials.filter(({ outcome }) => outcome === 'error').length,
  passed: view.trials.filter(({ outcome }) => outcome === 'passed').length,
  winner: view.result?.winner ?? null,
});

const whole = summary.extend({
  trials: z.array(z.object({ task: z.string(), variant: z.string(), outcome: z.string(), run: z.string().optional() })),
  result: z
    .object({ winner: z.string().nullable(), verdict: z.string() })
    .optional()
    .describe('as "errand eval --json" prints it, with the results in "trials"'),
});

const wholeOf = (view: EvaluationView) => ({ ...view, ...summaryOf(view) });

function found({ evaluations }: Services, id: string) {
  const view = evaluations.find(id);
  if (!view) throw new Refusal(404, `There is no evaluation "${id}".`);
  return wholeOf(view);
}

export const EVALUATION_ROUTES = {
  'GET /suites': route({
    summary: "Files near the top of the server's folder that look like suites",
    input: NOTHING,
    reply: z.array(z.string()),
    handle: (_input, { resources }) => findSuites(resources.environment.places.cwd),
  }),
  'GET /evaluations': route({
    summary: 'List evaluations, newest first',
    input: NOTHING,
    reply: z.array(summary),
    handle: (_input, { evaluations }) => evaluations.list().map(summaryOf),
  }),
  'POST /evaluations': route({
    summary: 'Start an evaluation, or go on with one that was interrupted',
    input: z.object({
      suite: z.string().trim().min(1).max(1000).describe("a path below the server's folder"),
      compare: variantList.default([]),
      repeats: z.int().min(1).max(MAX_REPEATS).optional(),
      cache: z.boolean().default(true).describe('use earlier replies to the same requests'),
      model: askedSettings.model.describe('for every variant that names none'),
      restart: z.boolean().default(false).describe('start a new one, even if the same is unfinished'),
    }),
    reply: whole,
    status: 201,
    handle: async ({ restart, ...asked }, services) =>
      wholeOf(services.evaluations.start(await planEvaluation(services, asked), restart)),
  }),
  'POST /evaluations/:id/resume': route({
    summary: 'Go on with an evaluation that has not finished. The runs that have ended stand',
    input: one,
    reply: whole,
    async handle({ id }, services) {
      const { asked } = found(services, id);
      if (!asked) throw new Refusal(409, 'This was started somewhere else. Go on with it from there.');
      return wholeOf(services.evaluations.resume(await planEvaluation(services, asked), id));
    },
  }),
  'GET /evaluations/:id': route({
    summary: "An evaluation's runs so far and, once it has finished, its result",
    input: one,
    reply: whole,
    handle: ({ id }, services) => found(services, id),
  }),
  'POST /evaluations/:id/stop': route({
    summary: 'Stop an evaluation. The runs that have ended are kept',
    input: one,
    reply: whole,
    async handle({ id }, services) {
      await services.evaluations.stop(id);
      return found(services, id);
    },
  }),
  'GET /evaluations/:id/report': route({
    summary: "A finished evaluation's report, as a file to keep",
    input: one,
    reply: 'text/html',
    handle({ id }, services, context) {
      if (!found(services, id).result) throw new Refusal(409, 'This evaluation has not finished.');
      const headers = { 'content-type': 'text/html; charset=utf-8', 'content-disposition': 'attachment' };
      return context.body(readFileSync(reportPath(keptFolder(services.home, id))), 200, headers);
    },
  }),
};
