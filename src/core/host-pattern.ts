const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

const bare = (host: string): string => host.replace(/\.$/, '');

function partsOf(pattern: string) {
  const [, wildcard, name = '', port] = /^(\*\.)?(.*?)(?::(\d+))?$/.exec(pattern) ?? [];
  return { wildcard, name, port };
}

/** Whether a web address is on a host: `shop.test`, `*.shop.test` (with its subdomains), `localhost:3000` or `*`. */
export function hostMatches(pattern: string, address: string): boolean {
  const url = URL.parse(address);
  if (!url || !(url.protocol in DEFAULT_PORTS)) return false;
  const { wildcard, name, port } = partsOf(pattern);
  if (port && port !== (url.port || DEFAULT_PORTS[url.protocol])) return false;
  if (name === '*') return true;
  const [wanted, host] = [bare(URL.parse(`http://${name}`)?.hostname ?? ''), bare(url.hostname)];
  return wanted !== '' && (host === wanted || (wildcard !== undefined && host.endsWith(`.${wanted}`)));
}

/** Whether every address on `inner` is on `outer` too. */
function covers(outer: string, inner: string): boolean {
  const [wide, narrow] = [partsOf(outer), partsOf(inner)];
  if (wide.port && wide.port !== narrow.port) return false;
  if (wide.name === '*' || narrow.name === '*') return wide.name === '*';
  if (narrow.wildcard && !wide.wildcard) return false;
  return hostMatches((wide.wildcard ?? '') + wide.name, `http://${narrow.name}`);
}

/** The hosts that both lists allow. An empty list allows all, so lists with nothing in common give the first. */
export function commonHosts(own: string[], asked: string[]): string[] {
  if (own.length === 0) return asked;
  const within = (some: string[], others: string[]) => some.filter((one) => others.some((other) => covers(other, one)));
  const common = new Set([...within(asked, own), ...within(own, asked)]);
  return common.size > 0 ? [...common] : own;
}
