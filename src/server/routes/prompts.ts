import { z } from 'zod';
import { isShipped } from '../../prompts/catalogue.ts';
import { blocksOf, matchOf, startersFor, variablesFor } from '../../prompts/editing-aids.ts';
import { Override } from '../../prompts/override.ts';
import type { Prompts } from '../../prompts/prompts.ts';
import { uncheckedPrompts } from '../../runtime/open-prompts.ts';
import { openScope, SCOPE } from '../prompt-scope.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import type { Services } from '../services.ts';

export const onePrompt = z.object({
  ...SCOPE,
  name: z.string().min(1).max(1000).describe('such as system or cards/shop'),
});

const change = onePrompt.extend({
  revision: z.string().describe('as it was read; the change is refused if it is old'),
});

const promptFile = z.object({
  name: z.string(),
  layer: z.string(),
  file: z.string().describe('where saving writes'),
  text: z.string().optional().describe('absent while there is no override'),
  revision: z.string(),
  below: z.array(z.object({ layer: z.string(), file: z.string(), text: z.string() })),
  starters: z.array(z.object({ block: z.string().optional(), text: z.string() })),
  variables: z.array(z.object({ path: z.string(), type: z.string() })),
  blocks: z.array(z.string()),
});

function describe(prompts: Prompts, written: string): z.output<typeof promptFile> {
  const override = new Override(prompts, written);
  const { name, path } = override;
  const below = prompts.catalogue.versions(name).filter((file) => file.path !== path);
  return {
    name,
    layer: override.layer.name,
    file: path,
    text: override.text(),
    revision: override.revision(),
    below: below.map((file) => ({ layer: file.layer.name, file: file.path, text: file.source.text })),
    starters: startersFor(prompts, name),
    variables: variablesFor(prompts, name),
    blocks: blocksOf(prompts, name),
  };
}

function changeOverride(services: Services, input: z.output<typeof change>, work: (override: Override) => void) {
  const { setup, prompts } = openScope(services, input);
  const override = new Override(prompts, input.name);
  if (override.revision() !== input.revision) {
    throw new Refusal(409, `${override.path} has changed since you opened it, so it was left as it is.`);
  }
  work(override);
  return describe(uncheckedPrompts(setup), input.name);
}

export const PROMPT_ROUTES = {
  'GET /prompts': route({
    summary: 'The layers, first match first, and every prompt with the layer that wins',
    input: z.object(SCOPE),
    reply: z.object({
      layers: z.array(z.object({ name: z.string(), folder: z.string() })),
      prompts: z.array(
        z.object({
          name: z.string(),
          layers: z.array(z.int()).describe('the indexes of those that have it'),
          own: z.boolean().describe("the file that wins is the user's"),
          match: z.array(z.string()).optional(),
        }),
      ),
    }),
    handle(scope, services) {
      const { prompts } = openScope(services, scope);
      const { catalogue, layers } = prompts;
      const describeOne = (name: string) => ({
        name,
        layers: catalogue.versions(name).map(({ layer }) => layers.indexOf(layer)),
        own: !catalogue.versions(name).every(isShipped),
        match: matchOf(prompts, name),
      });
      return { layers: [...layers], prompts: catalogue.names().map(describeOne) };
    },
  }),
  'GET /prompt': route({
    summary: "A prompt's override, the versions below it, and its variables and blocks",
    input: onePrompt,
    reply: promptFile,
    handle: (input, services) => describe(openScope(services, input).prompts, input.name),
  }),
  'PUT /prompt': route({
    summary: "Write a prompt's override, unless the file is newer",
    input: change.extend({ text: z.string() }),
    reply: promptFile,
    handle: (input, services) => changeOverride(services, input, (override) => override.save(input.text)),
  }),
  'POST /prompt/remove': route({
    summary: "Delete a prompt's override, unless the file is newer",
    input: change,
    reply: promptFile,
    handle: (input, services) => changeOverride(services, input, (override) => override.remove()),
  }),
};
