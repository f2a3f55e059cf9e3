import type { Reasoning, Tuning } from './provider.ts';

/** For the models that take a number of tokens to think with, not a level. */
export const THINKING_TOKENS = { none: 0, low: 1024, medium: 4096, high: 16_384 };

/** Claude up to 4.5 takes such a number, and refuses a level. Later ones take a level. */
export const takesThinkingTokens = (id: string): boolean => /claude-(3|[a-z]+-4(-[015])?(?!-?\d{1,2}\b))/.test(id);

export const EPHEMERAL = { cacheControl: { type: 'ephemeral' } };

/** GPT-5.6 and later. Left to themselves they cache up to the last message, which is never sent again. */
export const takesBreakpoints = (id: string): boolean => /gpt-(5\.([6-9]|\d\d)|[6-9]|[1-2]\d)/.test(id);

export function claudeTuning(id: string, reasoning?: Reasoning): Tuning {
  const cache = { mark: { anthropic: EPHEMERAL } };
  if (!reasoning) return { cache };
  if (reasoning === 'none') return { cache, providerOptions: { anthropic: { thinking: { type: 'disabled' } } } };
  const anthropic = takesThinkingTokens(id)
    ? { thinking: { type: 'enabled', budgetTokens: THINKING_TOKENS[reasoning] } }
    : { thinking: { type: 'adaptive' }, effort: reasoning };
  return { cache, providerOptions: { anthropic } };
}

/** The SDK reads Azure's options under either name, depending on the API. */
const forOpenAi = <Options>(options: Options) => ({ openai: options, azure: options });

export function gptTuning(id: string, reasoningEffort?: Reasoning, api = ''): Tuning {
  const cache = {
    mark: forOpenAi({ promptCacheBreakpoint: { mode: 'explicit' } }),
    isExact: true,
    providerOptions: forOpenAi({ promptCacheOptions: { mode: 'explicit' } }),
  };
  // The Responses API would otherwise keep every request. Chat completions keep none, and older ones refuse the field.
  const store = api.endsWith('.chat') ? undefined : false;
  return { providerOptions: forOpenAi({ store, reasoningEffort }), ...(takesBreakpoints(id) && { cache }) };
}

/** Most Gemini models cannot stop thinking, so `none` is the least that each takes. */
export function geminiTuning(id: string, reasoning?: Reasoning): Tuning {
  if (!reasoning) return {};
  const least = /gemini-3(\.[0-6])?-flash/.test(id) ? 'minimal' : 'low';
  const thinkingConfig = /gemini-2/.test(id)
    ? { thinkingBudget: Math.max(THINKING_TOKENS[reasoning], /pro/.test(id) ? 128 : 0) }
    : { thinkingLevel: reasoning === 'none' ? least : reasoning };
  return { providerOptions: { google: { thinkingConfig } } };
}
