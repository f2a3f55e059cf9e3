import { statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import type { LlamaModel } from 'node-llama-cpp';
import { ErrandError, errorText, explainFileError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import type { Host } from '../host.ts';
import type { ModelSettings } from '../settings.ts';
import { EmbeddedModel } from './embedded-model.ts';
import { PrefixStore } from './prefix-store.ts';
import { runtime } from './runtime.ts';

const DEFAULT_CONTEXT_WINDOW = 8192;
/** An abort is noticed between batches, so a batch is about a second's work. */
const BATCH_TOKENS = { perThread: 8, least: 16, onGpu: 512 };

async function requireGguf(path: string): Promise<void> {
  try {
    const file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(4), 0, 4, 0).finally(() => file.close());
    if (buffer.toString() === 'GGUF') return;
  } catch (error) {
    throw explainFileError(error, path);
  }
  throw new ErrandError('setup', `${path} is not a GGUF file. Download it again, or name a folder of safetensors.`);
}

export async function loadGguf(name: string, path: string, settings: ModelSettings, host: Host): Promise<Model> {
  await requireGguf(path);
  const { engine, llama, hardware, takeErrors } = await runtime(host);
  const threads = settings.threads ?? hardware.cores;
  const wanted = settings.contextWindow ?? DEFAULT_CONTEXT_WINDOW;
  let model: LlamaModel | undefined;
  takeErrors();
  try {
    model = await llama.loadModel({
      modelPath: path,
      gpuLayers: hardware.gpu ? { fitContext: { contextSize: wanted } } : 0,
      loadSignal: host.signal,
    });
    if (wanted > model.trainContextSize && settings.contextWindow) {
      host.reporter.notice(`${name} holds at most ${model.trainContextSize} tokens, so that is its context window.`);
    }
    const context = await model.createContext({
      contextSize: Math.min(wanted, model.trainContextSize),
      batchSize:
        model.gpuLayers > 0 ? BATCH_TOKENS.onGpu : Math.max(BATCH_TOKENS.least, threads * BATCH_TOKENS.perThread),
      threads: { ideal: threads, min: 1 },
      // On a CPU, flash attention is the slower one for batches as short as a step's.
      flashAttention: model.gpuLayers > 0 ? 'auto' : false,
      createSignal: host.signal,
    });
    const { size, mtimeMs } = statSync(path);
    const identity = [path, size, mtimeMs, llama.llamaCppRelease, llama.gpu, model.gpuLayers, context.flashAttention];
    const prefixes = new PrefixStore(join(host.cache, 'prefixes'), JSON.stringify(identity));
    return new EmbeddedModel(name, context.getSequence(), prefixes, settings, engine);
  } catch (error) {
    await model?.dispose();
    host.signal?.throwIfAborted();
    const reason = takeErrors()[0] ?? errorText(error);
    const advice = /memory|alloc|VRAM|too large/i.test(reason)
      ? 'Close other programs, lower --context-window, or use a smaller model.'
      : 'The file is damaged, or of a kind that llama.cpp does not run. Download it again, or use another model.';
    throw new ErrandError('setup', `Cannot load ${path} (${reason}). ${advice}`, { cause: error });
  }
}
