import type { IncomingHttpHeaders } from 'node:http';
import { Refusal } from './refusal.ts';
import { sameSecret } from './token.ts';

/** Any port will do, as a tunnel may change it. It is the name that a rebinding site cannot have. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

export function checkHost({ host = '' }: IncomingHttpHeaders): void {
  if (!LOOPBACK_HOST.test(host)) throw new Refusal(403, 'This server answers only to 127.0.0.1 and localhost.');
}

export function checkOrigin({ origin, host }: IncomingHttpHeaders): void {
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new Refusal(403, 'This server takes no requests from pages of another origin.');
  }
}

const bearerOf = ({ authorization = '' }: IncomingHttpHeaders): string =>
  /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';

export function checkToken(headers: IncomingHttpHeaders, token: string): void {
  if (sameSecret(bearerOf(headers), token)) return;
  throw new Refusal(401, 'Send the token that "errand serve" printed, as "Authorization: Bearer TOKEN".');
}
