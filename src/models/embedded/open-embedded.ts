import { ErrandError } from '../../core/errors.ts';
import type { Model } from '../../core/model.ts';
import { type Host, modelsFolder } from '../host.ts';
import type { ModelSettings } from '../settings.ts';
import { hubSource, type ModelSource, modelSource } from '../store/model-source.ts';
import { obtainModel } from '../store/obtain-model.ts';
import { loadGguf } from './load-gguf.ts';
import { describeHardware, type Hardware, localCandidates, suitedModels } from './local-models.ts';
import { runtime } from './runtime.ts';

async function openSource(id: string, source: ModelSource, settings: ModelSettings, host: Host): Promise<Model> {
  return loadGguf(`local:${id}`, await obtainModel(source, modelsFolder(settings, host), host), settings, host);
}

/** The best model that suits the hardware and can be had. */
export async function openLocal(hardware: Hardware, settings: ModelSettings, host: Host): Promise<Model> {
  const [best] = suitedModels(hardware);
  const candidates = localCandidates(hardware, modelsFolder(settings, host));
  const offer = candidates[0] === best ? '' : ` A stronger one would run here too: --model local:${best}.`;
  let failure: ErrandError | undefined;
  for (const id of candidates) {
    host.reporter.notice(
      failure ? `${failure.message} Using ${id} instead.` : `Using ${id} (${describeHardware(hardware)}).${offer}`,
    );
    try {
      return await openSource(id, hubSource(id), settings, host);
    } catch (error) {
      if (host.signal?.aborted || !(error instanceof ErrandError)) throw error;
      failure = error;
    }
  }
  throw failure;
}

/** `id` is what follows `local:`, if anything does. */
export async function openEmbedded(id: string, settings: ModelSettings, host: Host): Promise<Model> {
  const source = id ? modelSource(id) : undefined;
  if (settings.reasoning && settings.reasoning !== 'none') {
    host.reporter.notice('The embedded model runs with thinking off, whatever --reasoning says.');
  }
  // A machine that cannot run llama.cpp should hear so before it downloads a model.
  const { hardware } = await runtime(host);
  return source ? openSource(id, source, settings, host) : openLocal(hardware, settings, host);
}
