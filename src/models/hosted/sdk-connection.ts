import { ErrandError } from '../../core/errors.ts';
import { modelName, type SdkModel } from '../../core/model.ts';
import { compatible } from '../providers/compatible.ts';
import { PROVIDERS } from '../providers/index.ts';
import type { Connection, Provider } from './provider.ts';
import { sdkTransport } from './sdk-transport.ts';

const VERSIONS = ['v2', 'v3', 'v4'];

/** A program's own AI SDK model. It brings its address, key and `fetch`, and is otherwise treated as ours are. */
export function sdkConnection(model: SdkModel): Connection {
  const name = modelName(model);
  if (!VERSIONS.includes(model.specificationVersion) || typeof model.doStream !== 'function') {
    throw new ErrandError('input', `${name} is not a language model of AI SDK 5, 6 or 7.`);
  }
  const known = PROVIDERS.find(({ sdkName }) => sdkName?.test(model.provider));
  const provider: Provider = {
    name: model.provider,
    contextWindow: (known ?? compatible).contextWindow,
    pricedAs: known?.pricedAs ?? model.provider,
    eyesight: known?.eyesight,
    tuning: known?.tuning,
    transport(connection, options) {
      if (options.reasoning && !known) {
        options.reporter.notice(`--reasoning is not sent to ${name}. Set it on the model itself.`);
      }
      return sdkTransport(model, connection, options);
    },
  };
  return { provider, id: model.modelId, name, keyVariable: "the model's own settings", secrets: [], env: {}, fetch };
}
