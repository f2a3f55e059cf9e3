import { hostMatches } from '../../core/host-pattern.ts';
import { fill, namesUsed } from '../../core/placeholders.ts';
import { userAddress } from '../../surfaces/browser/visit.ts';
import type { Skill } from './skill.ts';

function parse(address: string): URL | undefined {
  try {
    return userAddress(address);
  } catch {
    // The run itself says what is wrong with it.
    return undefined;
  }
}

/** A path's folders. A file at its end is a page of the folder that it is in. */
const partsOf = ({ pathname }: URL): string[] =>
  pathname
    .replace(/\/[^/]*\.[a-z]{2,5}$/i, '')
    .split('/')
    .filter(Boolean);

/** Whether two addresses of one site name different things there, such as two projects or two tickets. */
function nameOtherThings(given: URL, own: URL, isOpen: (part: string) => boolean): boolean {
  const [ones, others] = [partsOf(given), partsOf(own)];
  const fork = ones.findIndex(
    (part, index) => ![part, undefined].includes(others[index]) && !isOpen(others[index] ?? ''),
  );
  const arePages = ones.length === 1 && others.length === 1 && !/\d/.test(`${ones}${others}`);
  const inQuery = [...own.searchParams].some(
    ([key, value]) => !isOpen(value) && ![value, null].includes(given.searchParams.get(key)),
  );
  const inRoute = [given, own].every(({ hash }) => /^#!?\/.*\d/.test(hash)) && given.hash !== own.hash;
  return (fork >= 0 && !arePages) || inQuery || inRoute;
}

/** Whether a skill may serve a run that starts at `address`, or with none, wherever the skill does. */
export function isOnSite({ url, task, values }: Skill, address: string | undefined, allowed: string[]): boolean {
  // What a task fills in must not be able to take the script to another site.
  const asked = namesUsed(task);
  if (!url || namesUsed(/^(?:\w+:\/\/)?[^/?#]*/.exec(url)?.[0] ?? '').some((name) => asked.includes(name)))
    return false;
  const own = parse(fill(url, values));
  if (!own || (own.host && allowed.length > 0 && !allowed.some((host) => hostMatches(host, own.href)))) return false;
  if (address === undefined) return true;
  const given = parse(address);
  if (!given || !own.host) return given?.pathname === own.pathname;
  const isOpen = (part: string) => asked.some((name) => [part, decodeURI(part)].includes(values[name] ?? ''));
  return given.origin === own.origin && !nameOtherThings(given, own, isOpen);
}
