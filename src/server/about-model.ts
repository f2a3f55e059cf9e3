import { z } from 'zod';
import { ErrandError } from '../core/errors.ts';
import { parseSpec } from '../models/model-spec.ts';
import type { Setup } from '../runtime/resources.ts';

export const modelFacts = z.object({
  name: z.string(),
  place: z.enum(['embedded', 'here', 'away']).describe('here: a model server on this machine'),
  host: z.string().optional().describe("where screens are sent, if that is not the provider's usual address"),
  needsDownload: z.boolean().optional(),
  fault: z.string().optional().describe('why it cannot be used, such as a missing key'),
});

/** What can be known of a model without loading it or making a request. */
export async function aboutModel({ settings, environment }: Setup): Promise<z.output<typeof modelFacts>> {
  const { env, places, reporter } = environment;
  const name = settings.model;
  try {
    const { provider, id } = parseSpec(name);
    if (provider === 'local') {
      const { embeddedChoice } = await import('../models/describe-models.ts');
      const choice = await embeddedChoice(settings, { cache: places.cache, env, reporter });
      return { name: choice.id, place: 'embedded', needsDownload: !choice.isHere };
    }
    const { url } = (await import('../models/hosted/connection.ts')).connectionFor(provider, id, settings, env);
    const isHere = /^(127\.0\.0\.1|localhost|\[::1\])$/.test(url?.hostname ?? '');
    return { name, place: isHere ? 'here' : 'away', host: url?.host };
  } catch (error) {
    if (!(error instanceof ErrandError)) throw error;
    return { name, place: 'away', fault: error.message };
  }
}
