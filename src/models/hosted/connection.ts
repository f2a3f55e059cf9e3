import { ErrandError } from '../../core/errors.ts';
import { providerNamed } from '../model-spec.ts';
import type { ModelSettings } from '../settings.ts';
import type { Connection, Provider } from './provider.ts';

function keyFor({ name, key }: Provider, settings: ModelSettings): Pick<Connection, 'key' | 'keyVariable'> {
  if (!key) return { key: settings.apiKey?.trim() || undefined, keyVariable: 'ERRAND_API_KEY' };
  const keyVariable = key.variables.find((variable) => process.env[variable]?.trim());
  if (!keyVariable) {
    const advice = `Set ${key.variables.join(' or ')}, or use --model local, which needs none.`;
    throw new ErrandError('setup', `There is no key for ${name}. ${advice}`);
  }
  return { key: process.env[keyVariable]?.trim(), keyVariable };
}

function addressFor({ name, needsBaseUrl, defaultUrl }: Provider, { model, baseUrl }: ModelSettings) {
  // The base address is the main model's: another role's provider must not send its key there.
  if (baseUrl && (needsBaseUrl || model.startsWith(`${name}:`))) return baseUrl;
  if (!needsBaseUrl) return defaultUrl?.();
  throw new ErrandError('input', `A ${name}: model needs its server, such as --base-url http://localhost:8080/v1.`);
}

export function connectionFor(prefix: string, id: string, settings: ModelSettings): Connection {
  const provider = providerNamed(prefix);
  const address = addressFor(provider, settings);
  if (address && !URL.canParse(address)) {
    throw new ErrandError('input', `The address of the ${prefix} server is not valid. Give it with --base-url.`);
  }
  const url = address ? new URL(address) : undefined;
  const { key, keyVariable } = keyFor(provider, settings);
  if (url?.username || url?.password) {
    throw new ErrandError('input', `--base-url cannot hold a user name or password. Put the key in ${keyVariable}.`);
  }
  if (key && /[^!-~]/.test(key)) {
    throw new ErrandError('setup', `${keyVariable} holds a space or a character that no key has. Copy the key again.`);
  }
  return { provider, id, name: `${prefix}:${id}`, url, key, keyVariable };
}
