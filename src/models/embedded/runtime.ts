import { availableParallelism, totalmem } from 'node:os';
import type { Llama } from 'node-llama-cpp';
import { ErrandError, errorText } from '../../core/errors.ts';
import type { Host } from '../host.ts';
import { type Engine, loadEngine } from './engine.ts';
import type { Hardware } from './local-models.ts';

interface Runtime {
  engine: Engine;
  llama: Llama;
  hardware: Hardware;
  /** llama.cpp logs why a call failed, and throws only that it did. Reading empties the log. */
  takeErrors(): string[];
}

const MAX_KEPT_ERRORS = 20;

export const hardwareWithoutGpu = (mathCores = Infinity): Hardware => ({
  cores: Math.max(1, Math.min(mathCores, availableParallelism())),
  memory: Math.min(totalmem(), process.constrainedMemory() || Infinity),
});

async function start(host: Host, fetch: boolean): Promise<Runtime> {
  const engine = await loadEngine(host, fetch);
  const errors: string[] = [];
  const llama = await engine
    .getLlama({
      build: 'never',
      maxThreads: 0,
      progressLogs: false,
      logLevel: engine.LlamaLogLevel.error,
      logger(_, line) {
        if (errors.push(line.trim()) > MAX_KEPT_ERRORS) errors.shift();
      },
    })
    .catch((error) => {
      throw new ErrandError(
        'setup',
        `llama.cpp cannot start on this machine (${errorText(error)}). ` +
          'Set NODE_LLAMA_CPP_GPU=false, or use a hosted model with --model.',
      );
    });
  const [name] = llama.gpu ? await llama.getGpuDeviceNames() : [];
  const hardware = {
    ...hardwareWithoutGpu(llama.cpuMathCores),
    gpu: name ? { name, memory: (await llama.getVramState()).total } : undefined,
  };
  return { engine, llama, hardware, takeErrors: () => errors.splice(0) };
}

let started: Promise<Runtime> | undefined;

/** One for the whole process. It uses a GPU if there is one, and never compiles anything. */
export function runtime(host: Host, fetch = true): Promise<Runtime> {
  started ??= start(host, fetch).catch((error) => {
    // A download that failed may work the next time.
    started = undefined;
    throw error;
  });
  return started;
}
