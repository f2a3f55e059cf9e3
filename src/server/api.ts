import type { z } from 'zod';
import type { Route } from './route.ts';
import { ABOUT_ROUTES } from './routes/about.ts';
import { BATCH_ROUTES } from './routes/batches.ts';
import { DRAFT_ROUTES } from './routes/drafts.ts';
import { EVALUATION_ROUTES } from './routes/evaluations.ts';
import { EXPERIMENT_ROUTES } from './routes/experiments.ts';
import { HISTORY_ROUTES } from './routes/history.ts';
import { MEMORY_ROUTES } from './routes/memory.ts';
import { PROMPT_ROUTES } from './routes/prompts.ts';
import { RESULT_ROUTES } from './routes/results.ts';
import { RULE_ROUTES } from './routes/rules.ts';
import { RUN_ROUTES } from './routes/runs.ts';
import { SCRIPT_ROUTES } from './routes/scripts.ts';
import { STORE_ROUTES } from './routes/stores.ts';
import { SUITE_ROUTES } from './routes/suites.ts';
import { VARIANT_ROUTES } from './routes/variants.ts';

/** Everything under /api. The server, its OpenAPI document and the types of the UI's client all come from this. */
export const ROUTES = {
  ...ABOUT_ROUTES,
  ...RUN_ROUTES,
  ...HISTORY_ROUTES,
  ...RESULT_ROUTES,
  ...SCRIPT_ROUTES,
  ...BATCH_ROUTES,
  ...PROMPT_ROUTES,
  ...DRAFT_ROUTES,
  ...VARIANT_ROUTES,
  ...SUITE_ROUTES,
  ...EVALUATION_ROUTES,
  ...EXPERIMENT_ROUTES,
  ...RULE_ROUTES,
  ...MEMORY_ROUTES,
  ...STORE_ROUTES,
};

export type RouteKey = keyof typeof ROUTES;

export type InputOf<Key extends RouteKey> = z.input<(typeof ROUTES)[Key]['input']>;

export type ReplyOf<Key extends RouteKey> =
  (typeof ROUTES)[Key] extends Route<infer _Input, infer Output> ? Output : never;
