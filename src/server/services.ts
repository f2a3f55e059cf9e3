import type { Errand } from '../errand.ts';
import { providerOf } from '../models/model-spec.ts';
import { mergeOptions, type RunOptions } from '../runtime/options.ts';
import type { Resources, Setup } from '../runtime/resources.ts';
import type { Evaluations } from './evaluations.ts';
import type { LiveRuns } from './live-runs.ts';

/** What the routes work with. */
export interface Services {
  home: string;
  resources: Resources;
  errand: Errand;
  /** The settings that `errand serve` was given. */
  defaults: RunOptions;
  runs: LiveRuns;
  evaluations: Evaluations;
}

/** A request's settings over the server's own. */
export function optionsFor({ defaults, resources }: Services, asked: RunOptions): RunOptions {
  const options = mergeOptions(defaults, asked);
  const usual = resources.configure(defaults).settings.model;
  // Another provider's key must not go to the address that was given for the server's model.
  if (asked.model && providerOf(String(asked.model)) !== providerOf(usual)) delete options.baseUrl;
  if (asked.model && asked.model !== usual && !asked.price) delete options.price;
  return options;
}

export const setupFor = (services: Services, asked: RunOptions): Setup =>
  services.resources.configure(optionsFor(services, asked));
