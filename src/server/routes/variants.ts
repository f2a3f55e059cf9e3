import { z } from 'zod';
import { savedVariantNames } from '../../config/saved-variants.ts';
import { storeName } from '../../config/store-name.ts';
import { onePrompt, openOverride } from '../prompt-scope.ts';
import { route } from '../route.ts';
import { NOTHING } from '../schemas.ts';
import { addToVariant, adoptVariant, changesOf, planAdoption, readVariant, removeVariant } from '../variants.ts';

const one = z.object({ name: storeName });

const listed = z.object({
  name: z.string(),
  profile: z.string().optional().describe('the only profile that it holds under'),
  prompts: z.array(z.string()).describe('those that it changes'),
  version: z.string().describe('changes whenever one of its files does'),
});

const viewOf = ({ name, profile, files, version }: ReturnType<typeof readVariant>) => ({
  name,
  profile,
  prompts: files.map((file) => file.name),
  version,
});

export const VARIANT_ROUTES = {
  'GET /variants': route({
    summary: 'The saved variants of the prompts',
    input: NOTHING,
    reply: z.array(listed),
    handle: (_input, services) =>
      savedVariantNames(services.resources.environment.places).map((name) => viewOf(readVariant(services, name))),
  }),
  'POST /variants': route({
    summary: "Save a prompt's text in a variant, which no run gets until it is named or adopted",
    input: onePrompt.extend({ text: z.string(), variantName: storeName }),
    reply: listed,
    status: 201,
    handle({ text, variantName, ...prompt }, services) {
      const { override, target } = openOverride(services, prompt);
      // A variant of a variant has the rest of its files too, as the preview had.
      const rest = prompt.variant ? readVariant(services, prompt.variant).files : [];
      const files = [...rest.filter(({ name }) => name !== override.name), { name: override.name, text }];
      addToVariant(services, variantName, target?.profile, files);
      return viewOf(readVariant(services, variantName));
    },
  }),
  'GET /variants/:name': route({
    summary: 'What adopting a variant would change',
    input: one,
    reply: listed.extend({
      revision: z.string().describe('changes with the variant, and with the files that it would replace'),
      isInUse: z.boolean(),
      files: z.array(z.string()).describe('the paths that adopting it writes'),
      changes: z.array(z.object({ name: z.string(), diff: z.string() })),
    }),
    handle({ name }, services) {
      const plan = planAdoption(services, name);
      const { revision, isInUse, writes, profile } = plan;
      const files = writes.map(({ override }) => override.path);
      return { ...viewOf(plan), revision, isInUse, files, changes: changesOf(services, name, profile) };
    },
  }),
  'POST /variants/:name/adopt': route({
    summary: "Make a variant's files your own, unless either has changed since the revision",
    input: one.extend({ revision: z.string() }),
    reply: z.object({ before: z.string().optional().describe('a new variant with the texts that were replaced') }),
    handle: async ({ name, revision }, services) => ({ before: await adoptVariant(services, name, revision) }),
  }),
  'POST /variants/:name/remove': route({
    summary: 'Delete a variant, unless it has changed since the version',
    input: one.extend({ version: z.string() }),
    reply: NOTHING,
    handle({ name, version }, services) {
      removeVariant(services, name, version);
      return {};
    },
  }),
};
