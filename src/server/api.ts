import type { z } from 'zod';
import type { Route } from './route.ts';
import { ABOUT_ROUTES } from './routes/about.ts';
import { HISTORY_ROUTES } from './routes/history.ts';
import { RUN_ROUTES } from './routes/runs.ts';

/** Everything under /api. The server, its OpenAPI document and the types of the UI's client all come from this. */
export const ROUTES = {
  ...ABOUT_ROUTES,
  ...RUN_ROUTES,
  ...HISTORY_ROUTES,
};

export type RouteKey = keyof typeof ROUTES;

export type InputOf<Key extends RouteKey> = z.input<(typeof ROUTES)[Key]['input']>;

export type ReplyOf<Key extends RouteKey> =
  (typeof ROUTES)[Key] extends Route<infer _Input, infer Output> ? Output : never;
