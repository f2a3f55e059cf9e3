import { ErrandError } from '../core/errors.ts';
import { COMMON_EYESIGHT, type Model, type ModelRequest } from '../core/model.ts';
import { abortable } from '../util/abortable.ts';
import { estimateUsage } from './estimate-usage.ts';

type Replier = (request: ModelRequest, index: number) => string | Promise<string>;

interface ScriptedModel extends Model {
  /** Every request so far, oldest first. */
  readonly requests: ModelRequest[];
}

/** A model for tests: it gives the replies of `script` in order, or asks `script` for each one. */
export function scriptedModel(
  script: readonly (string | Replier)[] | Replier,
  { contextWindow = 128_000, images = false }: { contextWindow?: number; images?: boolean } = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  return {
    name: 'scripted',
    contextWindow,
    eyesight: images ? COMMON_EYESIGHT : undefined,
    requests,
    async generate(request) {
      request.signal.throwIfAborted();
      const index = requests.push(request) - 1;
      const reply = typeof script === 'function' ? script : script[index];
      if (reply === undefined) {
        throw new ErrandError(
          'model',
          `The scripted model ran out of replies: it was asked for reply ${index + 1}, and its script has ${script.length}.`,
        );
      }
      const text =
        typeof reply === 'string' ? reply : await abortable(Promise.resolve(reply(request, index)), request.signal);
      if (typeof text !== 'string') {
        throw new ErrandError(
          'input',
          `Reply ${index + 1} of the scripted model must be a string, not ${typeof text}.`,
        );
      }
      return { text, finish: 'stop', usage: { ...estimateUsage(request.messages, text), cost: 0 } };
    },
  };
}
