import type { Model, SdkModel } from '../core/model.ts';
import type { Host } from './host.ts';
import { parseSpec } from './model-spec.ts';
import type { ModelSettings } from './settings.ts';

async function connect(model: string | SdkModel, settings: ModelSettings, { env }: Host) {
  if (typeof model !== 'string') return (await import('./hosted/sdk-connection.ts')).sdkConnection(model);
  const { provider, id } = parseSpec(model);
  return (await import('./hosted/connection.ts')).connectionFor(provider, id, settings, env);
}

/** Opens the model that a `--model` value names, or an AI SDK model, loading only the code of its provider. */
export async function openModel(model: string | SdkModel, settings: ModelSettings, host: Host): Promise<Model> {
  const spec = typeof model === 'string' ? parseSpec(model) : undefined;
  if (spec?.provider === 'local') {
    return (await import('./embedded/open-embedded.ts')).openEmbedded(spec.id, settings, host);
  }
  return (await import('./hosted/open-hosted.ts')).openHosted(await connect(model, settings, host), settings, host);
}
