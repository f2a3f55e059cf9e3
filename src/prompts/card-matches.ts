import { domainToASCII } from 'node:url';
import type { Screen } from '../core/screen.ts';

const PATTERN = /^(?:https?:\/\/)?(?:\*\.)?(\[[\da-f:]+\]|[^/:*?#\s]+)(?::(\d+))?(\/[^?#\s]*)?$/i;

/** `*` stands for any run of characters. Pieces are found in turn, so no address can make it slow. */
function globMatches(glob: string, text: string): boolean {
  const [first = '', ...rest] = glob.split('*');
  const last = rest.pop();
  if (last === undefined) return text === glob;
  let at = text.startsWith(first) ? first.length : -1;
  for (const piece of rest) {
    const found = at < 0 ? -1 : text.indexOf(piece, at);
    at = found < 0 ? -1 : found + piece.length;
  }
  return at >= 0 && text.slice(at).endsWith(last);
}

function addressMatches(pattern: string, url: URL, host: string): boolean {
  const [, name, port, path] = PATTERN.exec(pattern) ?? [];
  const wanted = name && domainToASCII(name);
  if (!wanted || (host !== wanted && !host.endsWith(`.${wanted}`))) return false;
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false;
  if (!path) return true;
  // A path also covers what lies under it, whole segments only.
  const glob = new URL(`http://host${path}`).pathname.replace(/\/$/, '');
  return [glob, `${glob}/*`].some((form) => globMatches(form, url.pathname) || globMatches(form, `${url.pathname}/`));
}

/** Whether a pattern is of a form that anything can match. A program's name may hold spaces. */
export const isCardPattern = (pattern: string): boolean => PATTERN.test(pattern) || !/[/:*?#]/.test(pattern);

/** A page matches by host and path; an app or a window by its whole package or program name. */
export function cardMatcher({ kind, location }: Screen): (pattern: string) => boolean {
  if (kind !== 'Page') return (pattern) => pattern.toLowerCase() === location.toLowerCase();
  const url = URL.parse(location);
  if (!url || !/^https?:$/.test(url.protocol)) return () => false;
  const host = url.hostname.replace(/\.$/, '');
  return (pattern) => addressMatches(pattern, url, host);
}
