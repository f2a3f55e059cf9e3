import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { writeAtomically } from '../util/files.ts';
import { readJsonLines, refuseNewerFormat } from '../util/json-lines.ts';

const VERSION = 1;
const TOKEN = /^[\w-]{32,}$/;

const newToken = (): string => randomBytes(24).toString('base64url');

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Takes the same time wherever the two differ. */
export const sameSecret = (a: string, b: string): boolean => timingSafeEqual(digest(a), digest(b));

/** The token is kept, so that open pages and scripts carry on after a restart. */
export function serverToken(home: string, renew: boolean): string {
  const path = join(home, 'server-token.json');
  const [kept] = renew ? [] : readJsonLines<{ version?: number; token?: unknown }>(path);
  refuseNewerFormat(path, kept?.version, VERSION);
  if (typeof kept?.token === 'string' && TOKEN.test(kept.token)) return kept.token;
  const token = newToken();
  writeAtomically(path, `${JSON.stringify({ version: VERSION, token })}\n`, 0o600);
  return token;
}
