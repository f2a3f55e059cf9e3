import { z } from 'zod';
import { reportExperiment } from '../../eval/experiment-report.ts';
import { createExperiment, listExperiments, stopExperiment } from '../../eval/manage-experiments.ts';
import { readExperiment } from '../../runs/experiments.ts';
import { checkVariant } from '../path-guard.ts';
import { route } from '../route.ts';
import { NOTHING, variantList } from '../schemas.ts';

const one = z.object({ name: z.string().max(100) });

const listed = z.object({ name: z.string(), created: z.string(), stopped: z.string().optional() });

const report = z
  .object({
    experiment: z.string(),
    variants: z.array(z.object({ name: z.string(), success: z.number().nullable(), runs: z.int() })),
    winner: z.string().nullable(),
    verdict: z.string(),
  })
  .describe('as "errand experiments report --json" prints it');

const reportOn = (home: string, name: string) => reportExperiment(home, readExperiment(home, name));

export const EXPERIMENT_ROUTES = {
  'GET /experiments': route({
    summary: 'List live experiments, newest first',
    input: NOTHING,
    reply: z.array(listed),
    handle: (_input, { home }) => listExperiments(home).map((experiment) => listed.parse(experiment)),
  }),
  'POST /experiments': route({
    summary: 'Start a live experiment',
    input: one.extend({ variants: variantList, weights: z.array(z.number().positive()).optional() }),
    reply: report,
    status: 201,
    async handle({ name, variants, weights }, { resources, home }) {
      for (const variant of variants) checkVariant(variant, resources.environment.places);
      return reportExperiment(home, await createExperiment(resources, name, variants, weights));
    },
  }),
  'GET /experiments/:name': route({
    summary: 'Say which variant of an experiment does better',
    input: one,
    reply: report,
    handle: ({ name }, { home }) => reportOn(home, name),
  }),
  'POST /experiments/:name/stop': route({
    summary: 'End an experiment',
    input: one.extend({ keep: z.string().optional().describe('what later runs get; by default the first variant') }),
    reply: report,
    handle({ name, keep }, { home }) {
      stopExperiment(home, name, keep);
      return reportOn(home, name);
    },
  }),
};
