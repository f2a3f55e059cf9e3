import { setTimeout as sleep } from 'node:timers/promises';
import type * as OTPAuth from 'otpauth';
import { ErrandError } from '../../core/errors.ts';
import { requireModule } from '../../util/require-module.ts';
import type { Secret } from './secret.ts';

/** A code with less time left than this would expire before the form is sent. */
const FRESH_MS = 3000;

/** The recipe for one-time codes (RFC 6238). */
interface Totp {
  /** In base 32. */
  key: string;
  algorithm: string;
  digits: number;
  /** In seconds. */
  period: number;
}

export const isTotp = (value: string): boolean => /^otpauth:/i.test(value);

/** The address for a key that a site shows as text. */
export const totpAddress = (key: string): string =>
  isTotp(key) ? key : `otpauth://totp/?secret=${encodeURIComponent(key)}`;

/** Not the library's parser, which refuses an address with no label, and a key in groups as sites show it. */
export function parseTotp(name: string, address: string): Totp {
  const url = URL.parse(address);
  const part = (key: string, fallback: string) => url?.searchParams.get(key) ?? fallback;
  const totp = {
    key: part('secret', '')
      .replace(/[\s=-]/g, '')
      .toUpperCase(),
    algorithm: part('algorithm', 'sha1').toLowerCase(),
    digits: Number(part('digits', '6')),
    period: Number(part('period', '30')),
  };
  const fault = [
    url?.host.toLowerCase() !== 'totp' && 'only otpauth://totp/ addresses are supported',
    !/^[A-Z2-7]{16,}$/.test(totp.key) && 'its key must be at least 16 of the letters A to Z and the digits 2 to 7',
    !/^sha(1|256|512)$/.test(totp.algorithm) && 'its algorithm must be SHA1, SHA256 or SHA512',
    ![6, 7, 8].includes(totp.digits) && 'its codes must have 6 to 8 digits',
    !(Number.isInteger(totp.period) && totp.period > 0) && 'its period must be a whole number of seconds',
  ].find(Boolean);
  if (fault) throw new ErrandError('input', `The secret ${name} cannot make one-time codes: ${fault}.`);
  return totp;
}

/** `at` is in milliseconds since 1970. */
export function totpCode({ key, ...options }: Totp, at: number): string {
  const { Secret, TOTP } = requireModule<typeof OTPAuth>('otpauth');
  return TOTP.generate({ ...options, secret: Secret.fromBase32(key), timestamp: at });
}

/** What must never show: the value, or the key that one-time codes are made from. */
export const lastingValue = ({ name, value }: Secret): string => (isTotp(value) ? parseTotp(name, value).key : value);

export async function textToType({ name, value }: Secret, signal: AbortSignal): Promise<string> {
  if (!isTotp(value)) return value;
  const totp = parseTotp(name, value);
  const left = totp.period * 1000 - (Date.now() % (totp.period * 1000));
  if (left < FRESH_MS) await sleep(left + 10, undefined, { signal });
  return totpCode(totp, Date.now());
}
