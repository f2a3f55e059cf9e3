import { escapeRegExp } from '../../util/text.ts';

/** Parts of a path that say what is done, where any other may name the record that it is done to. */
const COMMON_PART =
  /^(add|new|create|edit|change|update|save|submit|delete|remove|confirm|done|success|thanks|index|list|view|settings|api|v\d)(\.\w+)?$/i;

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

/** The path of an address, with the route that some apps keep after `#`, and the names in its query. */
function piecesOf(address: string): { path: string; names: string[] } {
  const url = URL.parse(address);
  const [route = '', query = ''] = /^#!?\//.test(url?.hash ?? '') ? (url?.hash.split('?') ?? []) : [];
  const names = [...(url?.searchParams.keys() ?? []), ...new URLSearchParams(query).keys()];
  return { path: (url?.pathname ?? address).replace(/;[^/]*/g, '') + route, names };
}

export const partsOf = (address: string): string[] => piecesOf(address).path.split('/');

interface Knowledge {
  isFixed?(part: string): boolean;
  isOwn?(part: string): boolean;
  /** The address is a send's. After its record's number, a page's may have that record's title. */
  isRequest?: boolean;
}

export const pathOf = (address: string): string => piecesOf(address).path;

/**
 * What the addresses of one kind of page have in common: `/orders/{}/edit`. A part stays if it is the first, is a
 * common word, or `isFixed` knows it, and never if it has a figure or `isOwn` says that it is the record's.
 */
export function kindOf(
  address: string,
  { isFixed = () => true, isOwn = () => false, isRequest = false }: Knowledge = {},
): string {
  const parts = partsOf(address);
  // What follows a record's number says what is done to it.
  const isAction = (at: number) => /^\d+$/.test(parts[at - 1] ?? '') && /^[a-z_]+$/i.test(parts[at] ?? '') && isRequest;
  const stays = (part: string, at: number) =>
    !part ||
    part.startsWith('#') ||
    COMMON_PART.test(part) ||
    (!/\d/.test(decoded(part)) && !isOwn(decoded(part)) && (at === 1 || isAction(at) || isFixed(part)));
  return parts.map((part, at) => (stays(part, at) ? part : '{}')).join('/');
}

export const queryNames = (address: string): string[] => [...new Set(piecesOf(address).names)];

/** Whether an address is of a kind: `{}` stands for one part of its path, and its query has the names after `?`. */
export function isOfKind(address: string, kind: string): boolean {
  const [wanted = '', query = ''] = kind.split('?');
  const { path, names } = piecesOf(address);
  const pattern = wanted.replace(/\/$/, '').split('{}').map(escapeRegExp).join('[^/]+');
  return new RegExp(`^${pattern}/?$`).test(path) && query.split('&').every((name) => !name || names.includes(name));
}

/** Whether a request is of a kind such as `POST /orders/{}`. */
export function isRequestOfKind({ method, url }: { method: string; url: string }, kind: string): boolean {
  const [wanted = '', address = ''] = kind.trim().split(/\s+/);
  return method === wanted.toUpperCase() && isOfKind(url, address);
}
