import { ErrandError } from '../../core/errors.ts';
import { KEYED_PROVIDERS, type Provider } from '../model-spec.ts';
import type { ModelSettings } from '../settings.ts';

export type HostedProvider = Exclude<Provider, 'local'>;

export interface Connection {
  provider: HostedProvider;
  id: string;
  /** Absent for the provider's own. */
  url?: URL;
  key?: string;
  /** Where the user sets the key. */
  keyVariable: string;
}

function keyFor(provider: HostedProvider, settings: ModelSettings): Pick<Connection, 'key' | 'keyVariable'> {
  if (provider === 'compatible' || provider === 'ollama') {
    return { key: settings.apiKey?.trim() || undefined, keyVariable: 'ERRAND_API_KEY' };
  }
  const { variables } = KEYED_PROVIDERS[provider];
  const keyVariable = variables.find((name) => process.env[name]?.trim());
  if (!keyVariable) {
    const advice = `Set ${variables.join(' or ')}, or use --model local, which needs none.`;
    throw new ErrandError('setup', `There is no key for ${provider}. ${advice}`);
  }
  return { key: process.env[keyVariable]?.trim(), keyVariable };
}

/** Ollama's own variable may leave out the scheme, and then the port too. */
function ollamaAddress(): string {
  const host = process.env.OLLAMA_HOST?.trim() || '127.0.0.1';
  return host.includes('://') ? host : `http://${host}${/:\d+$/.test(host) ? '' : ':11434'}`;
}

function addressFor(provider: HostedProvider, { model, baseUrl }: ModelSettings): string | undefined {
  // The base address is the main model's: another role's provider must not send its key there.
  const own = model.startsWith(`${provider}:`) ? baseUrl : undefined;
  if (provider === 'ollama') return own ?? ollamaAddress();
  if (provider !== 'compatible') return own;
  if (baseUrl) return baseUrl;
  throw new ErrandError('input', 'A compatible: model needs its server, such as --base-url http://localhost:8080/v1.');
}

export function connectionFor(provider: HostedProvider, id: string, settings: ModelSettings): Connection {
  const address = addressFor(provider, settings);
  if (address && !URL.canParse(address)) {
    throw new ErrandError('input', `The address of the ${provider} server is not valid. Give it with --base-url.`);
  }
  const url = address ? new URL(address) : undefined;
  const { key, keyVariable } = keyFor(provider, settings);
  if (url?.username || url?.password) {
    throw new ErrandError('input', `--base-url cannot hold a user name or password. Put the key in ${keyVariable}.`);
  }
  if (key && /[^!-~]/.test(key)) {
    throw new ErrandError('setup', `${keyVariable} holds a space or a character that no key has. Copy the key again.`);
  }
  return { provider, id, url, key, keyVariable };
}
