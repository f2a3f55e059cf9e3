/**
 * The only hosted models that hints, examples and the docs may name; a test holds the docs to this. The first of each
 * provider is the one that hints suggest.
 */
export const SUGGESTED_MODELS = {
  anthropic: ['claude-sonnet-5-5', 'claude-haiku-5-5'],
  openai: ['gpt-6-luna', 'gpt-6-sol'],
  google: ['gemini-3.8-flash'],
  azure: ['gpt-6-luna'],
  bedrock: ['global.anthropic.claude-sonnet-5-5'],
  vertex: ['gemini-3.8-flash', 'claude-sonnet-5-5'],
  openrouter: ['anthropic/claude-sonnet-5.5'],
} as const;
