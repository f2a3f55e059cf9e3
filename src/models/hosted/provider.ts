import type { Eyesight } from '../../core/model.ts';
import type { Reporter } from '../../core/reporter.ts';
import type { Transport } from './transport.ts';

/** US dollars a million tokens. A cache rate that is left out equals the input rate. */
export type Price = [input: number, output: number, cacheRead?: number, cacheWrite?: number];

/** All that Errand knows of one provider. Every start loads it, so its functions import what is heavy. */
export interface Provider {
  /** What stands before the colon in `--model`. */
  name: string;
  /** The variables that its own key may be in, and a model to suggest. Without this, it takes `--api-key`. */
  key?: { variables: string[]; example: string };
  /** Its address when there is no `--base-url`, unless its transport knows one. */
  defaultUrl?(): string;
  needsBaseUrl?: boolean;
  /** What its current models all hold at their base price. */
  contextWindow: number;
  /** The default of `--model-timeout`, if it is not the usual one. */
  timeoutSeconds?: number;
  /** A snapshot of list prices, by a model's id without its date. `*` stands for any other model. */
  prices?: Record<string, Price>;
  /** How it differs from most providers in the pictures that it takes and the points that it gives. */
  eyesight?: Partial<Eyesight>;
  /** Present if it serves embeddings, in OpenAI's format. `url` is where, unless the user names a server. */
  embeddings?: { url?: string };
  /** In place of the usual advice to the user. */
  advice?: { unknownModel(id: string): string; unreachable: string };
  /** Asks the server what a model can take. */
  limits?(connection: Connection, signal?: AbortSignal): Promise<ModelLimits>;
  transport(connection: Connection, options: TransportOptions): Promise<Transport>;
}

/** One model of a provider, and the way to reach it. */
export interface Connection {
  provider: Provider;
  id: string;
  /** As `--model` gives it. */
  name: string;
  /** Absent for the provider's own. */
  url?: URL;
  key?: string;
  /** Where the user sets the key. */
  keyVariable: string;
}

export interface ModelLimits {
  window: number;
  sees: boolean;
}

export interface TransportOptions {
  contextWindow: number;
  temperature?: number;
  maxOutputTokens?: number;
  reporter: Reporter;
}
