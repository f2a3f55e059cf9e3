import { EPHEMERAL, takesBreakpoints } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { apiRoot, bearer, type Provider } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';

const API = 'https://openrouter.ai/api/v1';

export const openrouter: Provider = {
  name: 'openrouter',
  key: { variables: ['OPENROUTER_API_KEY'], example: SUGGESTED_MODELS.openrouter[0] },
  contextWindow: 32_768,
  pricedAs: 'openrouter',
  embeddings: { url: API },
  listing: (connection) => ({ url: `${apiRoot(connection, API)}/models`, headers: bearer(connection.key) }),
  sdkName: /^openrouter\b/,
  tuning: (id, effort) => ({
    ...(effort && { providerOptions: { openrouter: { reasoning: { effort } } } }),
    // Claude caches nothing without marks. OpenRouter turns the same marks into OpenAI's.
    ...((/claude/.test(id) || takesBreakpoints(id)) && {
      cache: { mark: { openrouter: EPHEMERAL }, isExact: takesBreakpoints(id) },
    }),
  }),
  transport: overSdk(async (connection) => {
    const { createOpenRouter } = await import('@openrouter/ai-sdk-provider');
    const { key: apiKey, fetch, id } = connection;
    return createOpenRouter({ apiKey, baseURL: apiRoot(connection, API), fetch }).chat(id, {
      usage: { include: true },
    });
  }),
};
