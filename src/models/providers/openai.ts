import { COMMON_EYESIGHT } from '../../core/model.ts';
import type { Provider } from '../hosted/provider.ts';
import { sdkSettings, sdkTransport } from '../hosted/sdk-transport.ts';

export const openai: Provider = {
  name: 'openai',
  key: { variables: ['OPENAI_API_KEY'], example: 'gpt-5-mini' },
  contextWindow: 128_000,
  prices: {
    'gpt-5': [1.25, 10, 0.125],
    'gpt-5-mini': [0.25, 2, 0.025],
    'gpt-5-nano': [0.05, 0.4, 0.005],
    'gpt-4.1': [2, 8, 0.5],
    'gpt-4.1-mini': [0.4, 1.6, 0.1],
    'gpt-4o': [2.5, 10, 1.25],
    'gpt-4o-mini': [0.15, 0.6, 0.075],
  },
  eyesight: { limits: { ...COMMON_EYESIGHT.limits, shortSide: 768 } },
  embeddings: { url: 'https://api.openai.com/v1' },
  async transport(connection, options) {
    const { createOpenAI } = await import('@ai-sdk/openai');
    const model = createOpenAI(sdkSettings(connection, '/v1'))(connection.id);
    // OpenAI would otherwise keep every request for later retrieval.
    return sdkTransport(model, connection, { ...options, providerOptions: { openai: { store: false } } });
  },
};
