import { geminiTuning } from '../hosted/model-families.ts';
import { overSdk } from '../hosted/over-sdk.ts';
import { apiRoot, type Provider } from '../hosted/provider.ts';
import { SUGGESTED_MODELS } from '../suggested-models.ts';

const API = 'https://generativelanguage.googleapis.com/v1beta';

export const google: Provider = {
  name: 'google',
  key: { variables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'], example: SUGGESTED_MODELS.google[0] },
  contextWindow: 200_000,
  pricedAs: 'google',
  eyesight: { coordinates: '0-1000' },
  embeddings: { url: `${API}/openai` },
  listing: (connection) => ({
    url: `${apiRoot(connection, API)}/models?pageSize=1000`,
    headers: { 'x-goog-api-key': `${connection.key}` },
  }),
  sdkName: /^google\.(?!vertex)/,
  tuning: geminiTuning,
  transport: overSdk(async (connection) => {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const { key: apiKey, fetch, id } = connection;
    return createGoogleGenerativeAI({ apiKey, baseURL: apiRoot(connection, API), fetch })(id);
  }),
};
