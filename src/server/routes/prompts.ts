import { z } from 'zod';
import { isShipped } from '../../prompts/catalogue.ts';
import { blocksOf, matchOf, variablesFor } from '../../prompts/editing-aids.ts';
import { cardPattern, patternInName } from '../../prompts/name-card.ts';
import type { Override } from '../../prompts/override.ts';
import type { PromptFile } from '../../prompts/prompt-file.ts';
import { onePrompt, openOverride, openScope, SCOPE } from '../prompt-scope.ts';
import { startersOf } from '../prompt-starters.ts';
import { EVERY_RUN } from '../prompt-targets.ts';
import { Refusal } from '../refusal.ts';
import { route } from '../route.ts';
import type { Services } from '../services.ts';

const change = onePrompt.extend({
  revision: z.string().describe('as it was read; the change is refused if it is old'),
});

const versions = z.array(z.object({ layer: z.string(), file: z.string(), text: z.string() }));

const promptFile = z.object({
  name: z.string(),
  layer: z.string(),
  file: z.string().describe('where saving writes'),
  into: z.string().describe('the runs that this file reaches: all, profile:NAME or variant:NAME'),
  targets: z.array(z.string()).describe('the values that "into" can have'),
  locked: z.string().optional().describe('why the file cannot be changed'),
  text: z.string().optional().describe('absent while there is no override'),
  revision: z.string(),
  above: versions,
  below: versions,
  starters: z.array(z.object({ block: z.string().optional(), copy: z.boolean().optional(), text: z.string() })),
  variables: z.array(z.object({ path: z.string(), type: z.string() })),
  blocks: z.array(z.string()),
});

function describe(services: Services, input: z.output<typeof onePrompt>, place?: string): z.output<typeof promptFile> {
  const opened = openOverride(services, input);
  const { prompts, override, target, targets } = opened;
  const { name, path, layer } = override;
  const isAbove = (file: PromptFile) => prompts.layers.indexOf(file.layer) < prompts.layers.indexOf(layer);
  const others = prompts.catalogue.versions(name).filter((file) => file.path !== path);
  const shown = (file: PromptFile) => ({ layer: file.layer.name, file: file.path, text: file.source.text });
  return {
    name,
    layer: layer.name,
    file: path,
    into: target?.id ?? EVERY_RUN,
    targets: targets.map(({ id }) => id),
    locked: target?.locked,
    text: override.text(),
    revision: override.revision(),
    above: others.filter(isAbove).map(shown),
    below: others.filter((file) => !isAbove(file)).map(shown),
    starters: startersOf(opened, place ? cardPattern(place) : patternInName(input.name.replace(/^cards\//, ''))),
    variables: variablesFor(prompts, name),
    blocks: blocksOf(prompts, name),
  };
}

function changeOverride(services: Services, input: z.output<typeof change>, work: (override: Override) => void) {
  const { override, target } = openOverride(services, input);
  if (target?.locked) throw new Refusal(409, target.locked);
  if (override.revision() !== input.revision) {
    throw new Refusal(409, `${override.path} has changed since you opened it, so it was left as it is.`);
  }
  work(override);
  return describe(services, input);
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
    input: onePrompt.extend({ match: z.string().max(1000).optional().describe('the site or app of a new card') }),
    reply: promptFile,
    handle: ({ match, ...input }, services) => describe(services, input, match),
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
