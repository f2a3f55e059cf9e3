import { apiRoot, bearer, type Provider } from '../hosted/provider.ts';

/** Any server of OpenAI's chat completions. */
export const compatible: Provider = {
  name: 'compatible',
  needsBaseUrl: true,
  contextWindow: 32_768,
  embeddings: {},
  listing: (connection) => ({ url: `${apiRoot(connection, '')}/models`, headers: bearer(connection.key) }),
  tuning: (_, reasoningEffort) => ({ providerOptions: { compatible: { reasoningEffort } } }),
  transport: async (connection, options) =>
    (await import('../hosted/compatible-transport.ts')).compatibleTransport(connection, options),
};
