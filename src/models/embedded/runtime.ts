import { availableParallelism, totalmem } from 'node:os';
import { getLlama, type Llama, LlamaLogLevel } from 'node-llama-cpp';
import { ErrandError, errorText } from '../../core/errors.ts';
import type { Hardware } from './local-models.ts';

interface Runtime {
  llama: Llama;
  hardware: Hardware;
  /** llama.cpp logs why a call failed, and throws only that it did. Reading empties the log. */
  takeErrors(): string[];
}

const MAX_KEPT_ERRORS = 20;

async function start(): Promise<Runtime> {
  const errors: string[] = [];
  const llama = await getLlama({
    build: 'never',
    maxThreads: 0,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger(_, line) {
      if (errors.push(line.trim()) > MAX_KEPT_ERRORS) errors.shift();
    },
  }).catch((error) => {
    throw new ErrandError(
      'setup',
      `llama.cpp cannot start on this machine (${errorText(error)}). Reinstall with optional dependencies, ` +
        'set NODE_LLAMA_CPP_GPU=false, or use a hosted model with --model.',
    );
  });
  const [name] = llama.gpu ? await llama.getGpuDeviceNames() : [];
  const hardware = {
    cores: Math.max(1, Math.min(llama.cpuMathCores, availableParallelism())),
    memory: Math.min(totalmem(), process.constrainedMemory() || Infinity),
    gpu: name ? { name, memory: (await llama.getVramState()).total } : undefined,
  };
  return { llama, hardware, takeErrors: () => errors.splice(0) };
}

let started: Promise<Runtime> | undefined;

/** One for the whole process. It uses a GPU if there is one, and never compiles or downloads anything. */
export function runtime(): Promise<Runtime> {
  started ??= start();
  return started;
}
