import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Embedder } from '../../core/embedder.ts';
import { type Host, modelsFolder } from '../host.ts';
import { parseSpec } from '../model-spec.ts';
import type { EmbeddingSettings } from '../settings.ts';
import { readManifest } from '../store/manifest.ts';
import { hubSource, modelSource } from '../store/model-source.ts';

const DEFAULT_REPOSITORY = 'sentence-transformers/all-MiniLM-L6-v2';

/** Undefined if the model would have to be downloaded, and `download` does not allow that. */
export async function openEmbedder(
  settings: EmbeddingSettings,
  host: Host,
  download: boolean,
): Promise<Embedder | undefined> {
  const { provider, id } = parseSpec(settings.embeddings);
  if (provider !== 'local') return (await import('./hosted-embedder.ts')).hostedEmbedder(provider, id, settings, host);
  const source = id ? modelSource(id) : hubSource(DEFAULT_REPOSITORY);
  const store = modelsFolder(settings, host);
  if (source.kind === 'hub' && !download && !readManifest(join(store, source.key))) return undefined;
  const [{ obtainModel }, { bert }] = await Promise.all([
    import('../store/obtain-model.ts'),
    import('../import/bert.ts'),
  ]);
  const path = await obtainModel(source, store, host, bert);
  // Other weights under the same path are another model.
  const version = source.kind === 'file' ? `${path}@${statSync(path).mtimeMs}` : source.key;
  return (await import('./local-embedder.ts')).localEmbedder(version, path, settings.threads, host);
}
