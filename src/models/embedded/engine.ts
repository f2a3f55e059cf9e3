import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as NodeLlamaCpp from 'node-llama-cpp';
import { ErrandError, errorText } from '../../core/errors.ts';
import { digest } from '../../util/digest.ts';
import { npmInstall } from '../../util/npm-install.ts';
import { packagePath } from '../../util/package-root.ts';
import type { Host } from '../host.ts';
import { withLock } from '../store/with-lock.ts';

// node-llama-cpp has every build as an optional dependency, and npm would install 600 MB of them on any x64 machine.
// So it is no dependency of Errand's: npm installs it here without them, and then the builds that fit.

export type Engine = typeof NodeLlamaCpp;

const INSTALL_MS = 30 * 60_000;
const FILES = ['package.json', 'package-lock.json'];
const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { darwin: 'mac', win32: 'win' };

const PLATFORM = `${SYSTEMS[process.platform] ?? process.platform}-${process.arch === 'arm' ? 'armv7l' : process.arch}`;
const CPU_BUILD = PLATFORM === 'mac-arm64' ? 'mac-arm64-metal' : PLATFORM;
const GPU_BUILDS: Record<string, string[]> = /^(linux|win)-x64$/.test(PLATFORM)
  ? { cuda: [`${PLATFORM}-cuda`, `${PLATFORM}-cuda-ext`], vulkan: [`${PLATFORM}-vulkan`] }
  : {};

const shipped = (file: string): string => readFileSync(packagePath('engine', file), 'utf8');
const lockDigest = (): string => digest(shipped('package-lock.json')).slice(0, 12);

/** A clone has it inside, where the type checker finds it too. */
const engineFolder = ({ cache }: Host): string =>
  existsSync(packagePath('engine', 'node_modules')) ? packagePath('engine') : join(cache, 'engine', lockDigest());

const stampOf = (folder: string): string => join(folder, 'node_modules', `.errand-builds-${lockDigest()}`);

/** The stamp is written last, so an install that was cut short counts as none. */
const buildsIn = (folder: string): string[] =>
  existsSync(stampOf(folder)) ? readFileSync(stampOf(folder), 'utf8').split(' ') : [];

export const hasEngine = (host: Host): boolean => buildsIn(engineFolder(host)).includes(CPU_BUILD);

async function install(folder: string, builds: string[], { env, signal }: Host): Promise<void> {
  const version: string = JSON.parse(shipped('package.json')).dependencies['node-llama-cpp'];
  const packages = builds.map((build) => `@node-llama-cpp/${build}@${version}`);
  await npmInstall(folder, packages, { env, signal, timeout: INSTALL_MS }).catch((error) => {
    signal?.throwIfAborted();
    const advice = 'It needs npm and its registry once. Mend that, or use a hosted model with --model.';
    throw new ErrandError(
      'setup',
      `Cannot fetch llama.cpp, which runs the embedded model (${errorText(error)}). ${advice}`,
    );
  });
}

async function ensureBuilds(wanted: string[], host: Host): Promise<void> {
  const folder = engineFolder(host);
  const missing = () => wanted.filter((build) => !buildsIn(folder).includes(build));
  if (missing().length === 0) return;
  mkdirSync(folder, { recursive: true });
  await withLock(join(folder, 'install.lock'), host, async () => {
    if (missing().length === 0) return;
    host.reporter.notice(`Fetching llama.cpp (${missing().join(', ')}) into ${folder}. This is needed once.`);
    const builds = [...buildsIn(folder), ...missing()];
    if (folder !== packagePath('engine'))
      for (const file of FILES) copyFileSync(packagePath('engine', file), join(folder, file));
    await install(folder, builds, host);
    writeFileSync(stampOf(folder), builds.join(' '));
  });
}

/** Loads node-llama-cpp. With `fetch`, it first fetches what is missing: itself, and the build for a GPU that it finds. */
export async function loadEngine(host: Host, fetch: boolean): Promise<Engine> {
  if (fetch) await ensureBuilds([CPU_BUILD], host);
  const entry = createRequire(join(engineFolder(host), 'package.json')).resolve('node-llama-cpp');
  const engine: Engine = await import(pathToFileURL(entry).href);
  if (!fetch) return engine;
  const asked = process.env.NODE_LLAMA_CPP_GPU ?? 'auto';
  const [gpu] = asked === 'auto' ? await engine.getLlamaGpuTypes('supported') : [asked];
  await ensureBuilds(GPU_BUILDS[String(gpu)] ?? [], host).catch((error) => {
    if (!(error instanceof ErrandError)) throw error;
    host.reporter.notice(`${error.message} Until then it runs without the GPU.`);
  });
  return engine;
}
