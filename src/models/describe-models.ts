import { join } from 'node:path';
import { hasEngine } from './embedded/engine.ts';
import { describeHardware, localCandidates } from './embedded/local-models.ts';
import { hardwareWithoutGpu, runtime } from './embedded/runtime.ts';
import { type Host, modelsFolder } from './host.ts';
import { KEYED_PROVIDERS, parseSpec } from './model-spec.ts';
import type { ModelSettings } from './settings.ts';
import { readManifest } from './store/manifest.ts';
import { hubSource, type ModelSource, modelSource } from './store/model-source.ts';

function whereabouts(source: ModelSource, store: string): string {
  if (source.kind === 'file') return `in ${source.path}`;
  if (readManifest(join(store, source.key))) return `ready in ${join(store, source.key)}`;
  return `not ${source.kind === 'hub' ? 'downloaded' : 'imported'} yet (the first run puts it in ${store})`;
}

const hardwareOf = async (host: Host) =>
  hasEngine(host) ? (await runtime(host, false)).hardware : hardwareWithoutGpu();

/** The embedded model that the settings come to, and whether it is on this machine yet. */
export async function embeddedChoice(settings: ModelSettings, host: Host): Promise<{ id: string; isHere: boolean }> {
  const store = modelsFolder(settings, host);
  const named = parseSpec(settings.model).id;
  const [id = ''] = named ? [named] : localCandidates(await hardwareOf(host), store);
  const source = named ? modelSource(id) : hubSource(id);
  return { id, isHere: source.kind !== 'hub' || Boolean(readManifest(join(store, source.key))) };
}

/** Lines for `errand doctor`. It makes no request and loads no model. */
export async function describeModels(settings: ModelSettings, host: Host): Promise<string[]> {
  const { provider, id } = parseSpec(settings.model);
  const isReady = hasEngine(host);
  const hardware = await hardwareOf(host);
  const store = modelsFolder(settings, host);
  const [picked = ''] = localCandidates(hardware, store);
  const keys = Object.values(KEYED_PROVIDERS).flatMap(({ variables }) => variables);
  const chosen = provider === 'local' && id ? `, ${whereabouts(modelSource(id), store)}` : '';
  return [
    isReady
      ? `Hardware: ${describeHardware(hardware)}`
      : 'llama.cpp: not fetched yet (its first use, or --install-engine, does that)',
    `Model: ${settings.model}${chosen}`,
    `"local" picks: ${picked}, ${whereabouts(hubSource(picked), store)}`,
    `Keys: ${keys.filter((name) => host.env[name]?.trim()).join(', ') || 'none (the embedded model needs none)'}`,
  ];
}
