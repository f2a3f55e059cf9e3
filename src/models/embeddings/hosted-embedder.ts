import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { Embedder } from '../../core/embedder.ts';
import { ErrandError } from '../../core/errors.ts';
import { wellFormed } from '../../util/well-formed.ts';
import type { Host } from '../host.ts';
import { connectionFor } from '../hosted/connection.ts';
import type { Connection } from '../hosted/provider.ts';
import { withRetries } from '../hosted/with-retries.ts';
import { providerNamed } from '../model-spec.ts';
import type { EmbeddingSettings } from '../settings.ts';
import { HOSTED_MODEL_SECONDS } from '../time-limits.ts';

const MAX_CHARACTERS = 4000;

function connect(prefix: string, id: string, settings: EmbeddingSettings, { env }: Host): Connection {
  const { embeddings, needsBaseUrl } = providerNamed(prefix);
  const title = prefix.replace(/./, (first) => first.toUpperCase());
  if (!embeddings) {
    throw new ErrandError(
      'input',
      `${title} has no embedding models that Errand can use. Use --embeddings local, or another provider.`,
    );
  }
  const { model, baseUrl, embeddingsUrl } = settings;
  const address = embeddingsUrl ?? (model.startsWith(`${prefix}:`) ? baseUrl : undefined);
  if (needsBaseUrl && !address) {
    throw new ErrandError('input', `${title} embeddings need their server: --embeddings-url http://localhost:8080/v1.`);
  }
  // The key of the main model's server must not go to another.
  const elsewhere = baseUrl && (!address || new URL(address).origin !== new URL(baseUrl).origin);
  const apiKey = elsewhere ? undefined : settings.apiKey;
  return connectionFor(prefix, id, { ...settings, model: `${prefix}:${id}`, baseUrl: address, apiKey }, env);
}

/** Every provider that has embeddings serves them in OpenAI's format. */
export function hostedEmbedder(prefix: string, id: string, settings: EmbeddingSettings, host: Host): Embedder {
  const { reporter } = host;
  const connection = connect(prefix, id, settings, host);
  const { provider, name, url, key: apiKey } = connection;
  const given = url && url.origin + (url.pathname.replace(/(\/embeddings)?\/*$/, '') || '/v1');
  const model = createOpenAICompatible({
    name: prefix,
    apiKey,
    baseURL: `${given ?? provider.embeddings?.url}`,
    fetch: connection.fetch,
  }).embeddingModel(id);
  const seconds = settings.modelTimeout ?? HOSTED_MODEL_SECONDS;
  return {
    name,
    embed: (texts, signal) =>
      withRetries({ connection, reporter, seconds, signal }, async (abortSignal) => {
        const values = texts.map((text) => wellFormed(text.slice(0, MAX_CHARACTERS)));
        const { embeddings } = await model.doEmbed({ values, abortSignal });
        const width = embeddings[0]?.length;
        if (!width || embeddings.length !== texts.length || embeddings.some(({ length }) => length !== width)) {
          throw new ErrandError('model', `${name} did not give one vector for each text. Check --embeddings.`);
        }
        return embeddings.map((vector) => Float32Array.from(vector));
      }),
  };
}
