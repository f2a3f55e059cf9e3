import { ErrandError } from '../../core/errors.ts';
import { gptTuning } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { type Connection, firstSet, type Provider } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';
import { openai } from './openai.ts';

/**
 * Where a request goes. The portal shows either a resource's endpoint or a deployment's whole address, and the
 * latter is kept as it is. A dated `api-version` belongs to the older paths, which have no `/v1`.
 */
function endpointOf({ url, id, env }: Connection): URL {
  if (!url) {
    const ways = 'Set AZURE_OPENAI_ENDPOINT or AZURE_RESOURCE_NAME, or give --base-url https://NAME.openai.azure.com.';
    throw new ErrandError('setup', `An azure: model needs its resource. ${ways}`);
  }
  const endpoint = new URL(url);
  const given = url.pathname.replace(/\/+$/, '');
  const path = /\/(openai|v1|deployments|responses|chat)(\/|$)/.test(given) ? given : `${given}/openai`;
  const isV1 = /\/v1(\/|$)/.test(path);
  const usual = isV1 ? undefined : firstSet(env, 'AZURE_OPENAI_API_VERSION', 'OPENAI_API_VERSION');
  const version = url.searchParams.get('api-version') ?? usual;
  if (version) endpoint.searchParams.set('api-version', version);
  if (/\/(responses|chat\/completions)$/.test(path)) endpoint.pathname = path;
  else if (path.includes('/deployments/')) endpoint.pathname = `${path}/chat/completions`;
  else if (isV1) endpoint.pathname = `${path}/responses`;
  else if (/^\d/.test(version ?? '')) endpoint.pathname = `${path}/deployments/${id}/chat/completions`;
  else endpoint.pathname = `${path}/v1/responses`;
  return endpoint;
}

/** Azure OpenAI. The id is a deployment's name. */
export const azure: Provider = {
  name: 'azure',
  key: { variables: ['AZURE_API_KEY', 'AZURE_OPENAI_API_KEY'], example: SUGGESTED_MODELS.azure[0] },
  defaultUrl(env = process.env) {
    const resource = firstSet(env, 'AZURE_RESOURCE_NAME');
    return firstSet(env, 'AZURE_OPENAI_ENDPOINT') ?? (resource && `https://${resource}.openai.azure.com`);
  },
  check: endpointOf,
  contextWindow: openai.contextWindow,
  pricedAs: 'azure',
  eyesight: openai.eyesight,
  advice: {
    unknownModel: (id) => `Check that the resource has a deployment named "${id}", and the address's api-version.`,
  },
  sdkName: /^azure\./,
  tuning: gptTuning,
  transport: overSdk(async (connection) => {
    const { createAzure } = await import('@ai-sdk/azure');
    const endpoint = endpointOf(connection);
    const sdk = createAzure({
      apiKey: connection.key,
      baseURL: endpoint.href,
      // The SDK drops the query, and chooses a path by the host's name, which a gateway does not have.
      fetch: (_, init) => connection.fetch(endpoint, init),
    });
    return endpoint.pathname.endsWith('/responses') ? sdk.responses(connection.id) : sdk.chat(connection.id);
  }),
};
