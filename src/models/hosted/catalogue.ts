import type { HostedProvider } from './connection.ts';

/** US dollars a million tokens. A cache rate that is left out equals the input rate. */
export type Price = [input: number, output: number, cacheRead?: number, cacheWrite?: number];

/** A snapshot of list prices. */
const PRICES: Record<string, Price> = {
  'anthropic:claude-opus-4-5': [5, 25, 0.5, 6.25],
  'anthropic:claude-opus-4-1': [15, 75, 1.5, 18.75],
  'anthropic:claude-sonnet-4-5': [3, 15, 0.3, 3.75],
  'anthropic:claude-sonnet-4': [3, 15, 0.3, 3.75],
  'anthropic:claude-haiku-4-5': [1, 5, 0.1, 1.25],
  'openai:gpt-5': [1.25, 10, 0.125],
  'openai:gpt-5-mini': [0.25, 2, 0.025],
  'openai:gpt-5-nano': [0.05, 0.4, 0.005],
  'openai:gpt-4.1': [2, 8, 0.5],
  'openai:gpt-4.1-mini': [0.4, 1.6, 0.1],
  'openai:gpt-4o': [2.5, 10, 1.25],
  'openai:gpt-4o-mini': [0.15, 0.6, 0.075],
  'google:gemini-2.5-pro': [1.25, 10, 0.125],
  'google:gemini-2.5-flash': [0.3, 2.5, 0.03],
  'google:gemini-2.5-flash-lite': [0.1, 0.4, 0.01],
};

/** What a provider's current models all hold at their base price. Ollama's is what we ask it for. */
export const CONTEXT_WINDOWS: Record<HostedProvider, number> = {
  anthropic: 200_000,
  openai: 128_000,
  google: 200_000,
  ollama: 16_384,
  compatible: 32_768,
};

export function priceOf(provider: HostedProvider, id: string, override?: string): Price | undefined {
  const [input, output, ...cache] = override?.split(',').map(Number) ?? [];
  if (input !== undefined && output !== undefined) return [input, output, cache[0], cache[1]];
  if (provider === 'ollama') return [0, 0];
  return PRICES[`${provider}:${id.replace(/-(\d{8}|\d{4}-\d\d-\d\d)$/, '')}`];
}
