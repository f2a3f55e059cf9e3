import { ErrandError } from '../../core/errors.ts';
import { fetchWith } from '../../util/network.ts';
import { providerNamed } from '../model-spec.ts';
import type { ModelSettings } from '../settings.ts';
import { type Connection, type Credentials, type Env, firstSet, type Provider } from './provider.ts';

const keyIn = (keyVariable: string, key?: string): Credentials => ({ key, keyVariable, secrets: key ? [key] : [] });

function credentialsFor({ name, key, cloudCredentials }: Provider, { apiKey }: ModelSettings, env: Env): Credentials {
  if (!key) return keyIn('ERRAND_API_KEY', apiKey?.trim() || undefined);
  const variable = key.variables.find((one) => firstSet(env, one));
  const found = variable ? keyIn(variable, firstSet(env, variable)) : cloudCredentials?.find(env);
  if (found) return found;
  const ways = [key.variables.join(' or '), cloudCredentials?.advice].filter(Boolean).join(', or ');
  throw new ErrandError('setup', `There is no key for ${name}. Set ${ways}, or use --model local, which needs none.`);
}

function addressFor({ name, needsBaseUrl, defaultUrl }: Provider, { model, baseUrl }: ModelSettings, env: Env) {
  // The base address is the main model's: another role's provider must not send its key there.
  if (baseUrl && (needsBaseUrl || model.startsWith(`${name}:`))) return baseUrl;
  if (!needsBaseUrl) return defaultUrl?.(env);
  throw new ErrandError('input', `A ${name}: model needs its server, such as --base-url http://localhost:8080/v1.`);
}

function fetchFor(base: URL | undefined, env: Env): typeof fetch {
  return (input, init) => {
    const url = new URL(String(input));
    for (const [name, value] of base?.searchParams ?? []) url.searchParams.set(name, value);
    return fetchWith(env)(url, { ...init, redirect: 'manual' });
  };
}

/** This makes no request. */
export function connectionFor(prefix: string, id: string, settings: ModelSettings, env: Env = process.env): Connection {
  const provider = providerNamed(prefix);
  const address = addressFor(provider, settings, env);
  if (address && !URL.canParse(address)) {
    throw new ErrandError('input', `The address of the ${prefix} server is not valid. Give it with --base-url.`);
  }
  const url = address ? new URL(address) : undefined;
  const credentials = credentialsFor(provider, settings, env);
  const { keyVariable, secrets } = credentials;
  if (url?.username || url?.password) {
    throw new ErrandError('input', `--base-url cannot hold a user name or password. Put the key in ${keyVariable}.`);
  }
  if (secrets.some((secret) => /[^!-~]/.test(secret))) {
    throw new ErrandError('setup', `${keyVariable} holds a space or a character that no key has. Copy the key again.`);
  }
  const connection = { provider, id, name: `${prefix}:${id}`, url, ...credentials, env, fetch: fetchFor(url, env) };
  provider.check?.(connection);
  return connection;
}
