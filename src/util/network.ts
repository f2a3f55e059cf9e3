import { BlockList, isIP } from 'node:net';
import type { Dispatcher } from 'undici';
import { ErrandError } from '../core/errors.ts';
import { networkFault } from './network-fault.ts';

type Env = NodeJS.ProcessEnv;

/** The lower-case form wins, as it does for curl. */
const variable = (env: Env, name: string): string => env[name.toLowerCase()]?.trim() || env[name]?.trim() || '';

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function inRanges(hostname: string, ranges: string[]): boolean {
  const address = hostname.replace(/^\[|\]$/g, '');
  if (!isIP(address)) return false;
  const list = new BlockList();
  for (const [start = '', bits] of ranges.map((range) => range.split('/'))) {
    const most = isIP(start) === 6 ? 128 : 32;
    const prefix = Number(bits || most);
    if (isIP(start) && Number.isInteger(prefix) && prefix >= 0 && prefix <= most) {
      list.addSubnet(start, prefix, familyOf(start));
    }
  }
  return list.check(address, familyOf(address));
}

/** Servers are often named by the address that they listen on, so 0.0.0.0 counts too. */
export const isLoopback = ({ hostname }: URL): boolean =>
  /(^|\.)localhost\.?$/.test(hostname) || inRanges(hostname, ['127.0.0.0/8', '0.0.0.0', '::1', '::']);

function isExempt(url: URL, env: Env): boolean {
  const entries = variable(env, 'NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  const names = (entry: string) =>
    [url.hostname, `${url.hostname}:${port}`].some((host) => `.${host}`.endsWith(`.${entry.replace(/^\*?\./, '')}`));
  return entries.some((entry) => entry === '*' || (entry && names(entry))) || inRanges(url.hostname, entries);
}

const withScheme = (address: string): string => address.replace(/^(?!\w+:\/\/)/, 'http://');

/** The environment's HTTP proxies that have a user's name in them. */
export const proxiesWithSignIn = (env: Env): string[] =>
  ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY']
    .map((name) => withScheme(variable(env, name)))
    .filter((address) => /^https?:/.test(address) && URL.canParse(address) && new URL(address).username);

/** The proxy that the environment names for an address, if any. Loopback never goes through one. */
export function proxyFor(url: URL, env: Env): URL | undefined {
  const names = [url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY', 'ALL_PROXY'];
  const name = names.find((one) => variable(env, one));
  if (!name || isLoopback(url) || isExempt(url, env)) return undefined;
  const address = withScheme(variable(env, name))
    .replace(/^socks5h:/, 'socks5:')
    .replace(/%(?![\da-f]{2})/gi, '%25');
  if (/^(https?|socks5):/i.test(address) && URL.canParse(address)) return new URL(address);
  // The value is not repeated, as it may hold a password.
  throw new ErrandError(
    'setup',
    `${name} must be an http, https or socks5 address, such as http://user:password@host:3128, with signs in the password percent-encoded.`,
  );
}

/** By proxy, so that connections are reused. */
const agents = new Map<string, Dispatcher>();

/**
 * `fetch`, through the proxies that `env` names. It has no deadline for a reply, where Node's own gives up after
 * 300 s whatever the caller allows: every caller brings a signal.
 */
export const fetchWith =
  (env: Env = process.env): typeof fetch =>
  async (input, init) => {
    const undici = await import('undici');
    const agentFor = (uri = '') => {
      // Proxies commonly refuse to tunnel to any port but 443.
      const agent = agents.get(uri) ?? (uri ? new undici.ProxyAgent({ uri, proxyTunnel: false }) : new undici.Agent());
      agents.set(uri, agent);
      return agent;
    };
    let proxy = proxyFor(new URL(String(input)), env);
    // The way is chosen anew for each hop of a redirect.
    const dispatcher = agentFor().compose(() => (options, handler) => {
      proxy = proxyFor(new URL(String(options.origin)), env);
      return agentFor(proxy?.href).dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
    });
    try {
      return (await undici.fetch(String(input), { ...(init as object), dispatcher })) as unknown as Response;
    } catch (error) {
      if (!proxy || init?.signal?.aborted) throw error;
      // The standard makes a 407 a network error, and gives it no reason.
      const reason = networkFault(error).replace(/^no answer$/, 'HTTP 407');
      throw new Error(`the proxy at ${proxy.host} did not get through (${reason})`);
    }
  };
