import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

export const CACHE = fileURLToPath(new URL('../../.cache/retrieval', import.meta.url));

/** Bundles the parts of Errand that the library does not export. */
export async function buildEngine() {
  const { build } = await import('tsdown');
  const entry = fileURLToPath(new URL('engine.ts', import.meta.url));
  await build({ config: false, entry, outDir: join(CACHE, 'engine'), dts: false, logLevel: 'error' });
}

export const loadEngine = () => import(pathToFileURL(join(CACHE, 'engine', 'engine.mjs')));
