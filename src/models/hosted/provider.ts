import type { SharedV3ProviderOptions } from '@ai-sdk/provider';
import type { Eyesight } from '../../core/model.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { Transport } from './transport.ts';

export type Env = NodeJS.ProcessEnv;

export type Reasoning = 'none' | 'low' | 'medium' | 'high';

/** What an AI SDK model is told beyond the prompt. */
export interface Tuning {
  /** Sent with each request. */
  providerOptions?: SharedV3ProviderOptions;
  /** Absent if the model caches by itself, or not at all. */
  cache?: {
    /** Put on each text that ends a prefix to cache. */
    mark: SharedV3ProviderOptions;
    /** A cached prefix is found only where the request has a mark, so the last step's must be sent again. */
    isExact?: boolean;
    /** Sent with each request that may have marks. */
    providerOptions?: SharedV3ProviderOptions;
  };
}

export interface Credentials {
  /** Absent where requests are signed, or a token is fetched. */
  key?: string;
  /** Where the user sets them. */
  keyVariable: string;
  /** Struck out of every error. */
  secrets: string[];
}

/** All that Errand knows of one provider. Every start loads it, so its functions import what is heavy. */
export interface Provider {
  /** What stands before the colon in `--model`. */
  name: string;
  /** The variables that its own key may be in, and a model to suggest. Without this, it takes `--api-key`. */
  key?: { variables: string[]; example: string };
  /** A cloud's general credentials, which count when there is no key. */
  cloudCredentials?: { advice: string; find(env: Env): Credentials | undefined };
  /** The address that the environment gives it, when there is no `--base-url`. */
  defaultUrl?(env?: Env): string | undefined;
  needsBaseUrl?: boolean;
  /** Throws if the environment lacks something else that it needs. */
  check?(connection: Connection): void;
  /** For a model that the price list does not know. */
  contextWindow: number;
  /** The default of `--model-timeout`, if it is not the usual one. */
  timeoutSeconds?: number;
  /** Its id in the price list. Without one, it is looked up by its address. */
  pricedAs?: string;
  isFree?: boolean;
  /** How it differs from most providers in the pictures that it takes and the points that it gives. */
  eyesight?: Partial<Eyesight>;
  /** Present if it serves embeddings, in OpenAI's format. `url` is where, unless the user names a server. */
  embeddings?: { url?: string };
  /** In place of the usual advice to the user. */
  advice?: { unknownModel?(id: string): string; unreachable?: string };
  /** The request that lists the models on offer. */
  listing?(connection: Connection): { url: string; headers: Record<string, string> };
  /** Asks the server what a model can take. */
  limits?(connection: Connection, signal?: AbortSignal): Promise<ModelLimits>;
  /** Matches the `provider` of its AI SDK models, so that a program's own get the same tuning and prices. */
  sdkName?: RegExp;
  /** `api` is the AI SDK model's `provider`, such as `openai.responses`. */
  tuning?(id: string, reasoning: Reasoning | undefined, api: string): Tuning | Promise<Tuning>;
  transport(connection: Connection, options: TransportOptions): Promise<Transport>;
}

/** One model of a provider, and the way to reach it. */
export interface Connection extends Credentials {
  provider: Provider;
  id: string;
  /** As `--model` gives it. */
  name: string;
  /** Absent for the provider's own. */
  url?: URL;
  /** The SDKs would read the process's own, so each is told all that it needs from this one. */
  env: Env;
  /** Goes through the proxy, keeps the query of `url`, and follows no redirect, which would take the key along. */
  fetch: typeof fetch;
}

export interface ModelLimits {
  window: number;
  sees: boolean;
}

export interface TransportOptions {
  contextWindow: number;
  temperature?: number;
  maxOutputTokens?: number;
  reasoning?: Reasoning;
  reporter: Reporter;
}

/** The value of the first of these variables that is set. */
export const firstSet = (env: Env, ...names: string[]): string | undefined =>
  names.map((name) => env[name]?.trim()).find(Boolean);

export const bearer = (key?: string): Record<string, string> => (key ? { authorization: `Bearer ${key}` } : {});

/** The root of an API: the user's address, or `usual`, whose path also serves for an address that has none. */
export function apiRoot({ url }: Connection, usual: string): string {
  if (!url) return usual;
  const usualPath = usual && new URL(usual).pathname.replace(/\/$/, '');
  return url.origin + (url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || usualPath);
}
