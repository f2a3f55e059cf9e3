import { cpus } from 'node:os';
import type { Llama } from 'node-llama-cpp';

const SAMPLE_MS = 500;
/** A core that others use up to this share still counts as free. */
const TOLERANCE = 0.3;

/** Milliseconds of CPU time that this process used or could have used. */
function sample() {
  const { user, system } = process.cpuUsage();
  const cores = cpus();
  const idle = cores.reduce((sum, { times }) => sum + times.idle, 0);
  return { at: performance.now(), spare: idle + (user + system) / 1000, known: cores.length > 0 };
}

let last = sample();
/** 0 sets no limit. */
let spareCores = 0;

/**
 * llama.cpp's threads spin while they wait for each other, so one that shares its core makes inference many times
 * slower than leaving that core out. While `work` runs, only cores that other programs leave free are used.
 */
export async function onSpareCores<T>(llama: Llama, work: () => Promise<T>): Promise<T> {
  const adjust = () => {
    const now = sample();
    if (now.known && now.at - last.at >= SAMPLE_MS / 2) {
      spareCores = Math.max(1, Math.floor((now.spare - last.spare) / (now.at - last.at) + TOLERANCE));
      last = now;
    }
    llama.maxThreads = spareCores;
  };
  adjust();
  const timer = setInterval(adjust, SAMPLE_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    llama.maxThreads = 0;
  }
}
