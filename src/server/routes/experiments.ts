import { z } from 'zod';
import { isSavedVariant } from '../../config/saved-variants.ts';
import { reportExperiment } from '../../eval/experiment-report.ts';
import { createExperiment, listExperiments, stopExperiment } from '../../eval/manage-experiments.ts';
import { readExperiment } from '../../runs/experiments.ts';
import { checkVariant } from '../path-guard.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import { NOTHING, variantList } from '../schemas.ts';
import { variantIn } from '../variants.ts';

const one = z.object({ name: z.string().max(100) });

const listed = z.object({
  name: z.string(),
  created: z.string(),
  stopped: z.string().optional(),
  kept: z.string().optional(),
});

const report = z
  .object({
    experiment: z.string(),
    variants: z.array(z.object({ name: z.string(), success: z.number().nullable(), runs: z.int() })),
    winner: z.string().nullable(),
    verdict: z.string(),
  })
  .describe('as "errand experiments report --json" prints it');

/** With the version of each saved variant that it measures. */
function reportOn(home: string, name: string) {
  const experiment = readExperiment(home, name);
  const versions = experiment.variants.flatMap(({ name: variant, copies: [copy] = [] }) =>
    copy && isSavedVariant(copy) ? [[variant, variantIn(copy).version] as const] : [],
  );
  return { ...reportExperiment(home, experiment), versions: Object.fromEntries(versions) };
}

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
    summary: 'End an experiment, or change what the runs of an ended one get',
    input: one.extend({
      keep: z.string().optional().describe('what later runs get; by default the first variant'),
      was: z
        .string()
        .nullable()
        .optional()
        .describe('what they got when you looked, or null if it was running; refused if that is old'),
    }),
    reply: report,
    handle({ name, keep, was }, { home }) {
      const { kept = null } = readExperiment(home, name);
      if (was !== undefined && was !== kept) {
        throw new Refusal(409, `Meanwhile this experiment was set to keep ${kept}, so nothing was changed.`);
      }
      stopExperiment(home, name, keep);
      return reportOn(home, name);
    },
  }),
};
