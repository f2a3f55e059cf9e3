import { statSync } from 'node:fs';
import type { Embedder } from '../../core/embedder.ts';
import { ErrandError, errorText } from '../../core/errors.ts';
import { runtime } from '../embedded/runtime.ts';
import { onSpareCores } from '../embedded/spare-cores.ts';
import type { Host } from '../host.ts';

/** Sentence encoders are trained on short texts, and the rest of a longer one is left out. */
const MAX_TOKENS = 256;
const MAX_CHARACTERS = MAX_TOKENS * 16;
const CONTEXT_TOKENS = 512;
/** More threads than this only wait for each other on a model so small. */
const MAX_THREADS = 4;

async function load(name: string, path: string, threads: number | undefined, host: Host): Promise<Embedder> {
  const { llama, hardware, takeErrors } = await runtime(host);
  try {
    const model = await llama.loadModel({ modelPath: path, gpuLayers: 0 });
    const context = await model.createEmbeddingContext({
      contextSize: CONTEXT_TOKENS,
      batchSize: CONTEXT_TOKENS,
      threads: Math.min(threads ?? hardware.cores, MAX_THREADS),
    });
    const embedAll = async (texts: string[], signal?: AbortSignal) => {
      const vectors = [];
      for (const text of texts) {
        signal?.throwIfAborted();
        const tokens = model.tokenize(text.slice(0, MAX_CHARACTERS)).slice(0, MAX_TOKENS - 2);
        const { vector } = await context.getEmbeddingFor(tokens.length > 0 ? tokens : '.');
        vectors.push(Float32Array.from(vector));
      }
      return vectors;
    };
    return { name, embed: threads ? embedAll : (...args) => onSpareCores(llama, () => embedAll(...args)) };
  } catch (error) {
    const reason = takeErrors()[0] ?? errorText(error);
    throw new ErrandError('setup', `Cannot load ${path} as an embedding model (${reason}).`, { cause: error });
  }
}

const loaded = new Map<string, Promise<Embedder>>();

/** A GGUF encoder on llama.cpp. It is small, so it is loaded once and kept for the life of the process. */
export function localEmbedder(id: string, path: string, threads: number | undefined, host: Host): Promise<Embedder> {
  const { size, mtimeMs } = statSync(path);
  const key = JSON.stringify([path, size, mtimeMs, threads]);
  const embedder = loaded.get(key) ?? load(`local:${id}`, path, threads, host);
  loaded.set(key, embedder);
  embedder.catch(() => loaded.delete(key));
  return embedder;
}
