import { ollamaApi } from '../hosted/ollama-api.ts';
import { bearer, type Provider } from '../hosted/provider.ts';
import { SLOW_MODEL_SECONDS } from '../time-limits.ts';

const client = () => import('../hosted/ollama-transport.ts');

export const ollama: Provider = {
  name: 'ollama',
  /** Ollama's own variable may leave out the scheme, and then the port too. */
  defaultUrl(env = process.env) {
    const host = env.OLLAMA_HOST?.trim() || '127.0.0.1';
    return host.includes('://') ? host : `http://${host}${/:\d+$/.test(host) ? '' : ':11434'}`;
  },
  // What it is asked for.
  contextWindow: 16_384,
  timeoutSeconds: SLOW_MODEL_SECONDS,
  isFree: true,
  listing: ({ url, key }) => ({ url: ollamaApi(url, 'tags'), headers: bearer(key) }),
  embeddings: {},
  advice: {
    unknownModel: (id) => `Check the model's name, or run "ollama pull ${id}".`,
    unreachable: 'Start it with "ollama serve", or give its address with --base-url.',
  },
  limits: async (connection, signal) => (await client()).ollamaLimits(connection, signal),
  transport: async (connection, options) => (await client()).ollamaTransport(connection, options),
};
