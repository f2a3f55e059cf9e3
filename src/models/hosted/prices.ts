import type { ModelPrice } from '@pydantic/genai-prices';
import { isLoopback } from '../../util/network.ts';
import type { Connection } from './provider.ts';
import type { TokenCounts } from './transport.ts';

/** The window of GPT-5 models counts 128,000 tokens that only a reply may use. */
const GPT_5_PROMPT_TOKENS = 272_000;

/** The US dollars that a call costs. */
export type Pricing = (tokens: Required<TokenCounts>) => number;

/** `price` is the value of `--price`. A cache rate that is left out equals the input rate. */
export function givenPricing(price: string): Pricing {
  const [fresh = 0, written = 0, read = fresh, write = fresh] = price.split(',').map(Number);
  return ({ input, cacheRead, cacheWrite, output }) =>
    ((input - cacheRead - cacheWrite) * fresh + cacheRead * read + cacheWrite * write + output * written) / 1e6;
}

/** The lengths of prompt from which every token costs more. */
const dearerFrom = ({ input_mtok: rate }: ModelPrice): number[] =>
  typeof rate === 'object' ? rate.tiers.map(({ start }) => start) : [];

/** What the price list knows of a model. The list is the package's own copy, which is never updated from the network. */
export async function lookUpModel({ provider, id, url }: Connection): Promise<{ pricing?: Pricing; window?: number }> {
  if (provider.isFree) return { pricing: () => 0 };
  if (!provider.pricedAs && (!url || isLoopback(url))) return {};
  const { calcPrice } = await import('@pydantic/genai-prices');
  const where = provider.pricedAs ? { providerId: provider.pricedAs } : { providerApiUrl: url?.href };
  const listed = calcPrice({}, id, where);
  if (!listed) return {};
  const whole = listed.model.context_window;
  const limits = [...dearerFrom(listed.model_price), ...(/gpt-5/.test(id) ? [GPT_5_PROMPT_TOKENS] : [])];
  return {
    window: whole && Math.min(whole, ...limits),
    pricing({ input, cacheRead, cacheWrite, output }) {
      const cached = { cache_read_tokens: cacheRead, cache_write_tokens: cacheWrite };
      return (calcPrice({ input_tokens: input, output_tokens: output, ...cached }, id, where) ?? listed).total_price;
    },
  };
}
