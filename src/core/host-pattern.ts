const DEFAULT_PORTS: Record<string, string> = { 'http:': '80', 'https:': '443' };

const bare = (host: string): string => host.replace(/\.$/, '');

/** Whether a web address is on a host: `shop.test`, `*.shop.test` (with its subdomains), `localhost:3000` or `*`. */
export function hostMatches(pattern: string, address: string): boolean {
  const url = URL.parse(address);
  if (!url || !(url.protocol in DEFAULT_PORTS)) return false;
  const [, wildcard, name = '', port] = /^(\*\.)?(.*?)(?::(\d+))?$/.exec(pattern) ?? [];
  if (port && port !== (url.port || DEFAULT_PORTS[url.protocol])) return false;
  if (name === '*') return true;
  const [wanted, host] = [bare(URL.parse(`http://${name}`)?.hostname ?? ''), bare(url.hostname)];
  return wanted !== '' && (host === wanted || (wildcard !== undefined && host.endsWith(`.${wanted}`)));
}
