import { z } from 'zod';
import { setting } from '../core/setting.ts';
import { offIsTighter, onIsTighter } from '../core/tighter.ts';
import { storeName } from './run-settings.ts';

export const memorySettings = {
  memory: setting(storeName.default('default'), {
    help: 'the store of memories, experience and rules to use; none keeps nothing',
    can: 'use stores',
    value: 'NAME',
  }),
  freezeMemory: setting(z.boolean().default(false), {
    help: 'recall from the store, but leave it as it is',
    can: onIsTighter,
  }),
  learn: setting(z.boolean().default(false), {
    help: 'have a model write down lessons and facts after the run',
    can: offIsTighter,
  }),
  knowledge: setting(z.array(storeName).default([]), {
    help: 'a knowledge set to load after the default one; none loads no set',
    can: 'use stores',
    value: 'NAME',
  }),
  relevance: setting(z.number().min(0).max(1).default(0.3), {
    help: 'recall nothing that is less relevant than this, from 0 to 1',
    can: 'tune',
    value: 'N',
  }),
  embeddings: setting(z.string().min(1).default('local'), {
    help: 'local, local:<hub repository or path>, openai:ID, google:ID, ollama:ID, compatible:ID or none',
    can: 'use keys',
    value: 'MODEL',
  }),
  embeddingsUrl: setting(z.url({ protocol: /^https?$/, error: 'expected an http or https address' }).optional(), {
    help: "address of the embedding model's server",
    can: 'use keys',
    value: 'URL',
    secret: true,
  }),
};
