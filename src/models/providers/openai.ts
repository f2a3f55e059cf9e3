import { COMMON_EYESIGHT } from '../../core/model.ts';
import { gptTuning } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { apiRoot, bearer, firstSet, type Provider } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';

const API = 'https://api.openai.com/v1';

export const openai: Provider = {
  name: 'openai',
  key: { variables: ['OPENAI_API_KEY'], example: SUGGESTED_MODELS.openai[0] },
  defaultUrl: (env = process.env) => firstSet(env, 'OPENAI_BASE_URL'),
  contextWindow: 128_000,
  pricedAs: 'openai',
  eyesight: { limits: { ...COMMON_EYESIGHT.limits, shortSide: 768 } },
  embeddings: { url: API },
  listing: (connection) => ({ url: `${apiRoot(connection, API)}/models`, headers: bearer(connection.key) }),
  sdkName: /^openai\./,
  tuning: gptTuning,
  transport: overSdk(async (connection) => {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const { key: apiKey, fetch, id } = connection;
    return createOpenAI({ apiKey, baseURL: apiRoot(connection, API), fetch })(id);
  }),
};
