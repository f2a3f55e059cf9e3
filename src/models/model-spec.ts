import { ErrandError } from '../core/errors.ts';
import { didYouMean } from '../util/nearest.ts';
import type { Provider } from './hosted/provider.ts';
import { PROVIDERS } from './providers/index.ts';

/** Providers that need a key: the variables it may be in, and a model to suggest. */
export const KEYED_PROVIDERS = Object.fromEntries(PROVIDERS.flatMap(({ name, key }) => (key ? [[name, key]] : [])));

const LOCAL_FORMS = ['local', 'local:<hub repository or path>'];

/** The ways to name a model, for help and errors. */
export function specForms(formOf = ({ name }: Provider) => `${name}:ID`): string {
  const forms = [...LOCAL_FORMS, ...PROVIDERS.map(formOf)];
  return `${forms.slice(0, -1).join(', ')} or ${forms.at(-1)}`;
}

/** The ways to name an embedding model. */
export const EMBEDDING_FORMS = [
  ...LOCAL_FORMS,
  ...PROVIDERS.filter(({ embeddings }) => embeddings).map(({ name }) => `${name}:ID`),
];

/** `spec` is what the user wrote. */
export function providerNamed(prefix: string, spec = prefix): Provider {
  const provider = PROVIDERS.find(({ name }) => name === prefix);
  if (provider) return provider;
  const hint = didYouMean(prefix, ['local', ...PROVIDERS.map(({ name }) => name)]);
  const forms = specForms(({ name, needsBaseUrl }) => `${name}:ID${needsBaseUrl ? ' with --base-url' : ''}`);
  throw new ErrandError('input', `Unknown model "${spec}".${hint} Use ${forms}.`);
}

/** The id is empty only for plain `local`. */
export function parseSpec(spec: string): { provider: string; id: string } {
  const [provider = '', ...rest] = spec.split(':');
  const id = rest.join(':').trim();
  if (provider !== 'local') providerNamed(provider, spec);
  if (!id && spec !== 'local') throw new ErrandError('input', `"${spec}" names no model. Write ${provider}:ID.`);
  return { provider, id };
}

export const providerOf = (spec = ''): string | undefined => spec.split(':')[0];

export const isEmbedded = (spec: string): boolean => spec === 'local' || spec.startsWith('local:');

/** Tells of a key in the environment. A key is only ever spent on a model that the user names. */
export function keyHint(env: NodeJS.ProcessEnv): string | undefined {
  for (const [provider, { variables, example }] of Object.entries(KEYED_PROVIDERS)) {
    const variable = variables.find((name) => env[name]?.trim());
    if (variable) return `${variable} is set but not used. For a stronger model, add --model ${provider}:${example}.`;
  }
  return undefined;
}
