import { z } from 'zod';
import { profileNames } from '../../config/profiles.ts';
import { KEYED_PROVIDERS } from '../../models/model-spec.ts';
import { storeNames } from '../../retrieval/store-paths.ts';
import { packageVersion } from '../../util/package-root.ts';
import { route } from '../route.ts';
import { NOTHING } from '../schemas.ts';

const names = z.array(z.string());

export const ABOUT_ROUTES = {
  'GET /about': route({
    summary: "The server's version, the settings that a run gets by default, and what there is to choose from",
    input: NOTHING,
    reply: z.object({
      version: z.string(),
      defaults: z.object({
        url: z.string().optional(),
        surface: z.string(),
        model: z.string(),
        strategy: z.string(),
        profile: names,
        memory: z.string(),
        maxSteps: z.int(),
        confirmSubmit: z.boolean(),
      }),
      profiles: names,
      memories: names,
      models: names.describe('the default, the embedded model, and one for each provider that has a key'),
    }),
    handle(_input, { resources, defaults }) {
      const { places, env } = resources.environment;
      const { url, surface, model, strategy, profile, memory, maxSteps, confirmSubmit } =
        resources.configure(defaults).settings;
      const keyed = Object.entries(KEYED_PROVIDERS).flatMap(([provider, { variables, example }]) =>
        variables.some((name) => env[name]) ? `${provider}:${example}` : [],
      );
      return {
        version: packageVersion(),
        defaults: { url, surface, model, strategy, profile, memory, maxSteps, confirmSubmit },
        profiles: profileNames(places),
        memories: storeNames(places.home),
        models: [...new Set([model, 'local', ...keyed])],
      };
    },
  }),
};
