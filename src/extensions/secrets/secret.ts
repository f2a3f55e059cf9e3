import { ErrandError } from '../../core/errors.ts';

export const MAX_SECRET_LENGTH = 4096;

const HOST = /^((\*\.)?[\p{L}\p{N}_.-]+|\[[\da-f:]+\])(:\d+)?$/iu;

/** Where a secret may be typed. With no binding at all, that is where the user has named for the run. */
export interface Binding {
  hosts: string[];
  apps: string[];
  anywhere?: boolean | undefined;
}

export interface Secret extends Binding {
  name: string;
  /** For one-time codes, an `otpauth://` address. */
  value: string;
}

export const placesOf = ({ hosts, apps }: Binding): string[] => [...hosts, ...apps];

export const isBound = (binding: Binding): boolean => placesOf(binding).length > 0;

/** Names are in capitals, as they are in `ERRAND_SECRET_<NAME>`. */
export function secretName(given: string): string {
  if (/^\w{1,64}$/.test(given)) return given.toUpperCase();
  // What was given may be the value, so it is not repeated.
  throw new ErrandError('input', "A secret's name is up to 64 letters, digits and _, such as SHOP_PASSWORD.");
}

/** A host pattern, from one or from a pasted address. */
export function checkHost(given: string): string {
  const host = /^https?:\/\//i.test(given) ? (URL.parse(given)?.host ?? '') : given;
  if (HOST.test(host)) return host.toLowerCase();
  throw new ErrandError('input', `"${given}" is not a host. Write it as shop.test, *.shop.test or localhost:3000.`);
}

/** A value without the line end that `echo` and editors add. */
export function checkValue(name: string, given: string): string {
  const value = given.replace(/[\r\n]+$/, '');
  if (value.trim() === '') throw new ErrandError('input', `The secret ${name} is empty. Give it a value.`);
  if (value.length > MAX_SECRET_LENGTH) {
    throw new ErrandError('input', `The secret ${name} is over the limit of ${MAX_SECRET_LENGTH} characters.`);
  }
  return value;
}
