import type { Model } from '../core/model.ts';
import type { Host } from './host.ts';
import { parseSpec } from './model-spec.ts';
import type { ModelSettings } from './settings.ts';

/** Opens the model that a `--model` value names, loading only the code of its provider. */
export async function openModel(spec: string, settings: ModelSettings, host: Host): Promise<Model> {
  const { provider, id } = parseSpec(spec);
  if (provider === 'local') return (await import('./embedded/open-embedded.ts')).openEmbedded(id, settings, host);
  return (await import('./hosted/open-hosted.ts')).openHosted(provider, id, settings, host);
}
