import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { addUsage, type Model, type ModelReply, NO_USAGE } from '../core/model.ts';
import { isEmbedded, providerOf } from '../models/model-spec.ts';
import { PROVIDERS } from '../models/providers/index.ts';
import { modelSettings } from '../models/settings.ts';
import type { Settings } from '../runtime/settings.ts';
import { digest } from '../util/digest.ts';
import { writeAtomically } from '../util/files.ts';

const VERSION = 1;

/** Every other model setting is part of the key, a new one too. */
const NO_BEARING_ON_REPLIES = [
  'model',
  'apiKey',
  'fallbackModel',
  'fallbackBaseUrl',
  'fallbackApiKey',
  'threads',
  'modelTimeout',
];

interface Entry {
  version: number;
  reply: ModelReply;
  ms: number;
}

function identityOf(model: Model, spec: string, settings: Settings): unknown {
  const own = Object.entries(settings).filter(([key]) => key in modelSettings && !NO_BEARING_ON_REPLIES.includes(key));
  const weights = isEmbedded(spec) ? statSync(spec.slice('local:'.length), { throwIfNoEntry: false }) : undefined;
  const host = PROVIDERS.find(({ name }) => name === providerOf(spec))?.defaultUrl?.();
  return [spec, model.name, own, weights?.size, weights?.mtimeMs, host];
}

function readEntry(path: string): Entry | undefined {
  try {
    const entry: Entry = JSON.parse(readFileSync(path, 'utf8'));
    return entry.version === VERSION && typeof entry.reply.text === 'string' ? entry : undefined;
  } catch {
    // Absent or damaged: the model is asked.
    return undefined;
  }
}

/** Stands between one trial and its models, and keeps the account of what they really cost. */
export class ReplyCache {
  spent = NO_USAGE;
  hits = 0;
  /** How long the cached replies first took. */
  savedMs = 0;
  private readonly folder: string | undefined;
  private readonly repeat: number;

  /** With no folder, nothing is read or kept. */
  constructor(folder: string | undefined, repeat: number) {
    this.folder = folder;
    this.repeat = repeat;
  }

  wrap(model: Model, spec: string, settings: Settings): Model {
    return {
      name: model.name,
      contextWindow: model.contextWindow,
      constrained: model.constrained,
      get eyesight() {
        return model.eyesight;
      },
      countTokens: model.countTokens?.bind(model),
      generate: async (request) => {
        const { signal: _signal, ...asked } = request;
        const key = digest([identityOf(model, spec, settings), asked, this.repeat]);
        const path = this.folder && join(this.folder, key.slice(0, 2), `${key}.json`);
        const entry = path ? readEntry(path) : undefined;
        if (entry) {
          this.hits++;
          this.savedMs += entry.ms;
          return entry.reply;
        }
        const began = performance.now();
        const reply = await model.generate(request);
        this.spent = addUsage(this.spent, reply.usage);
        if (path)
          writeAtomically(path, JSON.stringify({ version: VERSION, reply, ms: performance.now() - began }), 0o600);
        return reply;
      },
    };
  }
}
