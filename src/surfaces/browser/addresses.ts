import { hostMatches } from '../../core/host-pattern.ts';

const LOCAL_HOST = /^(localhost|[\w-]+\.localhost|[\d.]+|\[[\da-f:]+\])(:\d+)?([/?#]|$)/i;
const BARE_HOST = /^[\p{L}\p{N}_-]+((\.[\p{L}\p{N}_-]+)+\.?(:\d+)?|:\d+)([/?#]|$)/u;

/** An address as people write it: whole, a bare host, or, given a `base`, a path. */
export function parseAddress(text: string, base?: string): URL | undefined {
  const address = text.trim();
  const scheme = LOCAL_HOST.test(address) ? 'http://' : BARE_HOST.test(address) ? 'https://' : '';
  const relativeTo = /^[/?#.]/.test(address) ? base : undefined;
  return URL.canParse(scheme + address, relativeTo) ? new URL(scheme + address, relativeTo) : undefined;
}

const isWeb = (url: URL): boolean => url.protocol === 'http:' || url.protocol === 'https:';

const withoutFragment = (url: URL): string => url.href.replace(/#.*/, '');

/** Which addresses may be opened. */
export class AddressPolicy {
  readonly hosts: readonly string[];
  readonly #given = new Set<string>();

  constructor(hosts: readonly string[]) {
    this.hosts = hosts;
  }

  /** The user gave this very address. */
  permit(url: URL): void {
    if (!isWeb(url) && url.href !== 'about:blank') this.#given.add(withoutFragment(url));
  }

  allows(url: URL): boolean {
    if (isWeb(url)) return !this.hosts.length || this.hosts.some((pattern) => hostMatches(pattern, url.href));
    return url.href === 'about:blank' || this.#given.has(withoutFragment(url));
  }
}
