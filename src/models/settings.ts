import { z } from 'zod';
import { setting } from '../core/setting.ts';
import { lowerIsTighter, neverTighter } from '../core/tighter.ts';
import { specForms } from './model-spec.ts';

const address = z.url({ protocol: /^https?$/, error: 'expected an http or https address' });

export const modelSettings = {
  model: setting(z.string().min(1).default('local'), {
    help: specForms(),
    can: 'use keys',
    value: 'MODEL',
  }),
  baseUrl: setting(address.optional(), {
    help: "address of the model's server",
    can: 'use keys',
    value: 'URL',
    secret: true,
  }),
  apiKey: setting(z.string().optional(), {
    help: 'key for a compatible or Ollama server (safer in ERRAND_API_KEY)',
    can: 'use keys',
    value: 'KEY',
    secret: true,
  }),
  fallbackModel: setting(z.string().min(1).optional(), {
    help: 'model that takes a run over when the first is stuck, unsure or out of service, or none',
    can: 'use keys',
    value: 'MODEL',
  }),
  fallbackBaseUrl: setting(address.optional(), {
    help: "address of the fallback model's server",
    can: 'use keys',
    value: 'URL',
    secret: true,
  }),
  fallbackApiKey: setting(z.string().optional(), {
    help: "key for the fallback model's compatible or Ollama server (safer in ERRAND_FALLBACK_API_KEY)",
    can: 'use keys',
    value: 'KEY',
    secret: true,
  }),
  models: setting(z.string().min(1).optional(), {
    help: 'folder for embedded models (default: in the cache folder)',
    can: 'reach files',
    value: 'DIR',
    path: true,
  }),
  threads: setting(z.int().min(1).max(1024).optional(), {
    help: 'CPU threads for the embedded model (default: one for each core that is free)',
    can: 'tune',
    value: 'N',
  }),
  contextWindow: setting(z.int().min(256).optional(), {
    help: "the model's context window, in tokens",
    can: 'tune',
    value: 'N',
  }),
  temperature: setting(z.number().min(0).max(2).optional(), {
    help: "sampling temperature (default: the provider's; 0 for the embedded model)",
    can: 'tune',
    value: 'N',
  }),
  reasoning: setting(z.enum(['none', 'low', 'medium', 'high']).optional(), {
    help: "how much a hosted model thinks before it replies: none, low, medium or high (default: the provider's)",
    can: 'tune',
    value: 'LEVEL',
  }),
  maxOutputTokens: setting(z.int().min(1).optional(), {
    help: 'most tokens in one reply',
    can: lowerIsTighter,
    value: 'N',
  }),
  modelTimeout: setting(z.number().positive().max(86_400).optional(), {
    help: 'seconds allowed for one model call, with its retries (default: 180; 900 for local and ollama)',
    can: 'tune',
    value: 'SECONDS',
  }),
  price: setting(
    z
      .string()
      .regex(/^\d*\.?\d+(, ?\d*\.?\d+){1,3}$/, 'expected INPUT,OUTPUT[,CACHE_READ[,CACHE_WRITE]], such as 3,15,0.3')
      .optional(),
    {
      help: 'US dollars a million tokens: input, output, and optionally cache read and write',
      can: neverTighter,
      value: 'IN,OUT',
    },
  ),
};

export type ModelSettings = z.output<z.ZodObject<typeof modelSettings>>;

export type EmbeddingSettings = ModelSettings & { embeddings: string; embeddingsUrl?: string | undefined };
