import { claudeTuning } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { apiRoot, firstSet, type Provider } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';

const API = 'https://api.anthropic.com/v1';

export const anthropic: Provider = {
  name: 'anthropic',
  key: { variables: ['ANTHROPIC_API_KEY'], example: SUGGESTED_MODELS.anthropic[0] },
  defaultUrl: (env = process.env) => firstSet(env, 'ANTHROPIC_BASE_URL'),
  contextWindow: 200_000,
  pricedAs: 'anthropic',
  listing: (connection) => ({
    url: `${apiRoot(connection, API)}/models?limit=1000`,
    headers: { 'x-api-key': `${connection.key}`, 'anthropic-version': '2023-06-01' },
  }),
  sdkName: /^anthropic\b/,
  tuning: claudeTuning,
  transport: overSdk(async (connection) => {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const { key: apiKey, fetch, id } = connection;
    return createAnthropic({ apiKey, baseURL: apiRoot(connection, API), fetch })(id);
  }),
};
