import type { Provider } from '../hosted/provider.ts';
import { sdkSettings, sdkTransport } from '../hosted/sdk-transport.ts';

/** Any server of OpenAI's chat completions. */
export const compatible: Provider = {
  name: 'compatible',
  needsBaseUrl: true,
  contextWindow: 32_768,
  embeddings: {},
  async transport(connection, options) {
    const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
    const { compatibleFetch } = await import('../hosted/compatible-fetch.ts');
    const { apiKey, baseURL = '' } = sdkSettings(connection, '');
    const model = createOpenAICompatible({
      name: 'compatible',
      apiKey,
      baseURL,
      queryParams: Object.fromEntries(connection.url?.searchParams ?? []),
      includeUsage: true,
      fetch: compatibleFetch(),
    })(connection.id);
    return sdkTransport(model, connection, options);
  },
};
