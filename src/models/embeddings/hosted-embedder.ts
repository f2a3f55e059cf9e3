import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Embedder } from '../../core/embedder.ts';
import { ErrandError } from '../../core/errors.ts';
import { withDeadline } from '../../util/deadline.ts';
import type { Host } from '../host.ts';
import { type Connection, connectionFor, type HostedProvider } from '../hosted/connection.ts';
import { fetchHere } from '../hosted/transport.ts';
import { withRetries } from '../hosted/with-retries.ts';
import { HOSTED_MODEL_SECONDS, lateReply } from '../time-limits.ts';
import type { EmbeddingSettings } from './open-embedder.ts';

const MAX_CHARACTERS = 4000;
const OWN_ADDRESSES: Partial<Record<HostedProvider, string>> = {
  openai: 'https://api.openai.com/v1',
  google: 'https://generativelanguage.googleapis.com/v1beta/openai',
};

function connect(provider: HostedProvider, id: string, settings: EmbeddingSettings): Connection {
  if (provider === 'anthropic') {
    throw new ErrandError('input', 'Anthropic has no embedding models. Use --embeddings local, or another provider.');
  }
  const { model, baseUrl, embeddingsUrl } = settings;
  const address = embeddingsUrl ?? (model.startsWith(`${provider}:`) ? baseUrl : undefined);
  if (provider === 'compatible' && !address) {
    throw new ErrandError(
      'input',
      'Compatible embeddings need their server: --embeddings-url http://localhost:8080/v1.',
    );
  }
  // The key of the main model's server must not go to another.
  const elsewhere = baseUrl && (!address || new URL(address).origin !== new URL(baseUrl).origin);
  const apiKey = elsewhere ? undefined : settings.apiKey;
  return connectionFor(provider, id, { ...settings, model: `${provider}:${id}`, baseUrl: address, apiKey });
}

/** Every provider that has embeddings serves them in OpenAI's format. */
export function hostedEmbedder(
  provider: HostedProvider,
  id: string,
  settings: EmbeddingSettings,
  { reporter }: Host,
): Embedder {
  const name = `${provider}:${id}`;
  const connection = connect(provider, id, settings);
  const { url, key: apiKey } = connection;
  const model = createOpenAICompatible({
    name: provider,
    apiKey,
    baseURL: url
      ? url.origin + (url.pathname.replace(/(\/embeddings)?\/*$/, '') || '/v1')
      : `${OWN_ADDRESSES[provider]}`,
    queryParams: Object.fromEntries(url?.searchParams ?? []),
    fetch: fetchHere,
  }).embeddingModel(id);
  const seconds = settings.modelTimeout ?? HOSTED_MODEL_SECONDS;
  return {
    name,
    embed: (texts, outer) =>
      withDeadline(seconds, lateReply(name), outer, (signal) =>
        withRetries({ connection, reporter, signal, deadline: Date.now() + seconds * 1000 }, async () => {
          const values = texts.map((text) => text.slice(0, MAX_CHARACTERS));
          const { embeddings } = await model.doEmbed({ values, abortSignal: signal });
          const width = embeddings[0]?.length;
          if (!width || embeddings.length !== texts.length || embeddings.some(({ length }) => length !== width)) {
            throw new ErrandError('model', `${name} did not give one vector for each text. Check --embeddings.`);
          }
          return embeddings.map((vector) => Float32Array.from(vector));
        }),
      ),
  };
}
