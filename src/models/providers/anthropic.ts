import type { Provider } from '../hosted/provider.ts';
import { sdkSettings, sdkTransport } from '../hosted/sdk-transport.ts';

export const anthropic: Provider = {
  name: 'anthropic',
  key: { variables: ['ANTHROPIC_API_KEY'], example: 'claude-sonnet-4-5' },
  contextWindow: 200_000,
  prices: {
    'claude-opus-4-5': [5, 25, 0.5, 6.25],
    'claude-opus-4-1': [15, 75, 1.5, 18.75],
    'claude-sonnet-4-5': [3, 15, 0.3, 3.75],
    'claude-sonnet-4': [3, 15, 0.3, 3.75],
    'claude-haiku-4-5': [1, 5, 0.1, 1.25],
  },
  async transport(connection, options) {
    const { createAnthropic } = await import('@ai-sdk/anthropic');
    const model = createAnthropic(sdkSettings(connection, '/v1'))(connection.id);
    const cacheMark = { anthropic: { cacheControl: { type: 'ephemeral' } } };
    return sdkTransport(model, connection, { ...options, cacheMark });
  },
};
