import { z } from 'zod';
import { profileNames } from '../../config/profiles.ts';
import { setNames } from '../../extensions/knowledge/knowledge.ts';
import { KEYED_PROVIDERS } from '../../models/model-spec.ts';
import { storeNames } from '../../retrieval/store-paths.ts';
import { experimentNames } from '../../runs/experiments.ts';
import { signInNames } from '../../surfaces/browser/sign-in.ts';
import { packageVersion } from '../../util/package-root.ts';
import { aboutModel, modelFacts } from '../about-model.ts';
import { DEMO_TASK, serveDemoSite } from '../demo-site.ts';
import { route } from '../route.ts';
import { NOTHING } from '../schemas.ts';
import { setupFor } from '../services.ts';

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
      knowledge: names,
      signIns: names,
      experiments: names,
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
        knowledge: setNames(places.home),
        signIns: signInNames(places.home),
        experiments: experimentNames(places.home),
        models: [...new Set([model, 'local', ...keyed])],
      };
    },
  }),
  'GET /model': route({
    summary: 'Where a model runs, and whether it can be used. No request is made to it',
    input: z.object({ model: z.string().min(1).max(1000).optional() }),
    reply: modelFacts,
    handle: ({ model }, services) => aboutModel(setupFor(services, { model })),
  }),
  'POST /demo': route({
    summary: 'Serve a small site to try Errand on, until the server stops, and give a task for it',
    input: NOTHING,
    reply: z.object({ url: z.string(), task: z.string() }),
    async handle(_input, { resources }) {
      const site = await resources.shared('demo site', async () => {
        const { url, close } = await serveDemoSite();
        return { url, close: async () => close() };
      });
      return { url: site.url, task: DEMO_TASK };
    },
  }),
};
