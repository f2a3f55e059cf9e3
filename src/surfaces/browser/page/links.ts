import { addressActs } from '../../../core/request.ts';
import { groupBy } from '../../../util/group-by.ts';
import { fold } from '../../../util/text.ts';
import type { Item } from './item.ts';

const ACTING_ATTRIBUTE = /^(download|(data-)?(turbo-)?(method|confirm)|(data-)?hx-(post|put|patch|delete|confirm))$/;
/** What a script may read from a link to learn which thing is meant. */
const TELLING_ATTRIBUTE = /^(onclick|target|data-(?!test|tooltip|track|analytics))/;

/** The link that the element is or lies in, unless that has no address of its own. */
export function linkAround(element: Element): HTMLAnchorElement | undefined {
  const link = element.closest('a[href]');
  const leads = link instanceof HTMLAnchorElement && !/^\s*(#?$|javascript:)/i.test(link.getAttribute('href') ?? '');
  return leads ? link : undefined;
}

/** By its markup, the link does more than lead somewhere: it sends, asks first, or downloads. */
export const linkActs = (link: Element): boolean =>
  [...link.attributes].some(({ name, value }) => ACTING_ATTRIBUTE.test(name) && !/^get$/i.test(value)) ||
  /confirm/i.test(link.getAttribute('onclick') ?? '');

/** Equal for two links only if following either comes to the same. */
function destinationOf(element: Element): string | undefined {
  const link = linkAround(element);
  if (link !== element || linkActs(link) || addressActs(link.href)) return undefined;
  // A place on this page that does not exist is a stand-in for what a script does.
  const isStandIn = /^#[^/!]/.test(link.getAttribute('href') ?? '') && !document.getElementById(link.hash.slice(1));
  const told = [...link.attributes].filter(({ name, value }) => value && TELLING_ATTRIBUTE.test(name));
  return isStandIn ? undefined : [link.href, ...told.map(({ name, value }) => `${name}=${value}`).sort()].join(' ');
}

/** Notes where links lead, for those that share their name with another. */
export function markDestinations(items: Item[]): void {
  const links = items.filter(({ kind, element }) => kind === 'control' && element.localName === 'a');
  for (const twins of groupBy(links, ({ node }) => fold(node.name)).values()) {
    if (twins.length > 1) for (const twin of twins) twin.destination = destinationOf(twin.element);
  }
}
