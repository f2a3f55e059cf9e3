import type { Provider } from '../hosted/provider.ts';
import { sdkSettings, sdkTransport } from '../hosted/sdk-transport.ts';

export const google: Provider = {
  name: 'google',
  key: { variables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'], example: 'gemini-2.5-flash' },
  contextWindow: 200_000,
  prices: {
    'gemini-2.5-pro': [1.25, 10, 0.125],
    'gemini-2.5-flash': [0.3, 2.5, 0.03],
    'gemini-2.5-flash-lite': [0.1, 0.4, 0.01],
  },
  eyesight: { coordinates: '0-1000' },
  embeddings: { url: 'https://generativelanguage.googleapis.com/v1beta/openai' },
  async transport(connection, options) {
    const { createGoogleGenerativeAI } = await import('@ai-sdk/google');
    const model = createGoogleGenerativeAI(sdkSettings(connection, '/v1beta'))(connection.id);
    return sdkTransport(model, connection, options);
  },
};
