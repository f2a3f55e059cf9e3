import { ErrandError } from '../core/errors.ts';
import { didYouMean } from '../util/nearest.ts';

/** Providers that need a key: the variables it may be in, and a model to suggest. */
export const KEYED_PROVIDERS = {
  anthropic: { variables: ['ANTHROPIC_API_KEY'], example: 'claude-sonnet-4-5' },
  openai: { variables: ['OPENAI_API_KEY'], example: 'gpt-5-mini' },
  google: { variables: ['GOOGLE_GENERATIVE_AI_API_KEY', 'GEMINI_API_KEY'], example: 'gemini-2.5-flash' },
};

const PROVIDERS = ['local', 'anthropic', 'openai', 'google', 'ollama', 'compatible'] as const;

export type Provider = (typeof PROVIDERS)[number];

/** The id is empty only for plain `local`. */
export function parseSpec(spec: string): { provider: Provider; id: string } {
  const [prefix = '', ...rest] = spec.split(':');
  const provider = PROVIDERS.find((name) => name === prefix);
  const id = rest.join(':').trim();
  if (!provider) {
    throw new ErrandError(
      'input',
      `Unknown model "${spec}".${didYouMean(prefix, PROVIDERS)} Use local, local:<hub repository or path>, ` +
        'anthropic:ID, openai:ID, google:ID, ollama:ID, or compatible:ID with --base-url.',
    );
  }
  if (!id && spec !== 'local') throw new ErrandError('input', `"${spec}" names no model. Write ${provider}:ID.`);
  return { provider, id };
}

export const isEmbedded = (spec: string): boolean => spec === 'local' || spec.startsWith('local:');

/** Tells of a key in the environment. A key is only ever spent on a model that the user names. */
export function keyHint(env: NodeJS.ProcessEnv): string | undefined {
  for (const [provider, { variables, example }] of Object.entries(KEYED_PROVIDERS)) {
    const variable = variables.find((name) => env[name]?.trim());
    if (variable) return `${variable} is set but not used. For a stronger model, add --model ${provider}:${example}.`;
  }
  return undefined;
}
