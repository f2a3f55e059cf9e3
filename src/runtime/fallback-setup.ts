import { ErrandError } from '../core/errors.ts';
import { connectionFor } from '../models/hosted/connection.ts';
import { isEmbedded, parseSpec, providerOf } from '../models/model-spec.ts';
import type { Resources, Setup } from './resources.ts';
import type { Settings } from './settings.ts';

const withoutActors = <Value>({ agent: _agent, executor: _executor, ...others }: Record<string, Value> = {}) => others;

/** `--base-url` and `--api-key` are the first model's, unless they can only be meant for the fallback too. */
function serverOf({ settings, options }: Setup, fallback: string): Pick<Settings, 'baseUrl' | 'apiKey'> {
  const { model, baseUrl, apiKey, fallbackBaseUrl, fallbackApiKey } = settings;
  const hasNoServer = typeof options.model === 'object' || isEmbedded(model);
  const fits = providerOf(fallback) === providerOf(model) || (hasNoServer && providerOf(fallback) === 'compatible');
  if (fits && !fallbackBaseUrl) return { baseUrl, apiKey: fallbackApiKey ?? apiKey };
  return { baseUrl: fallbackBaseUrl, apiKey: fallbackApiKey };
}

/** A fault is told now, not when the fallback is needed. This makes no request. */
function checkConnection(settings: Settings, env: NodeJS.ProcessEnv): void {
  const { provider, id } = parseSpec(settings.model);
  if (provider === 'compatible' && !settings.baseUrl) {
    const advice = 'such as --fallback-base-url http://localhost:8080/v1';
    throw new ErrandError('input', `The fallback model ${settings.model} needs its server, ${advice}.`);
  }
  if (provider !== 'local') connectionFor(provider, id, settings, env);
}

/** What the fallback model would have had as the run's only model. */
export function fallbackSetup(resources: Resources, first: Setup, name: string): Setup {
  const { settings: before, options } = first;
  const model = typeof options.fallbackModel === 'object' ? options.fallbackModel : name;
  const alone = resources.configure(
    { ...options, model, modelFor: withoutActors(options.modelFor) },
    { model: name, modelFor: withoutActors(before.modelFor) },
  );
  const embedsAtServer = providerOf(before.embeddings) === providerOf(before.model);
  const settings = {
    ...alone.settings,
    ...serverOf(first, name),
    price: isEmbedded(before.model) ? before.price : undefined,
    embeddingsUrl: before.embeddingsUrl ?? (embedsAtServer ? before.baseUrl : undefined),
  };
  if (typeof options.model !== 'object') parseSpec(before.model);
  if (typeof model === 'string') checkConnection(settings, first.environment.env);
  return { ...alone, settings, first };
}
