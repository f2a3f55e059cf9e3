import { createCipheriv, createDecipheriv, randomBytes, scryptSync } from 'node:crypto';
import { ErrandError } from '../../core/errors.ts';
import { type SignIn, signInSchema } from '../../surfaces/browser/sign-in.ts';

const CIPHER = 'aes-256-gcm';
const LEAST_KEY_CHARACTERS = 16;

/** A sign-in that only the holders of a fleet's key can read or alter. Its parts are in base64. */
export type Sealed = Record<'salt' | 'iv' | 'tag' | 'data', string>;

/** The key that a fleet's machines share. It is never sent to the database. */
export function queueKey({ ERRAND_QUEUE_KEY: key }: NodeJS.ProcessEnv): string | undefined {
  if (!key || key.length >= LEAST_KEY_CHARACTERS) return key || undefined;
  const advice = '"openssl rand -hex 32" makes one.';
  throw new ErrandError('input', `ERRAND_QUEUE_KEY must have ${LEAST_KEY_CHARACTERS} characters or more. ${advice}`);
}

export function seal(signIn: SignIn, key: string): Sealed {
  const [salt, iv] = [randomBytes(16), randomBytes(12)];
  const cipher = createCipheriv(CIPHER, scryptSync(key, salt, 32), iv);
  const data = Buffer.concat([cipher.update(JSON.stringify(signIn)), cipher.final()]);
  const text = (bytes: Buffer) => bytes.toString('base64');
  return { salt: text(salt), iv: text(iv), tag: text(cipher.getAuthTag()), data: text(data) };
}

export function unseal(sealed: Sealed, key: string | undefined): SignIn {
  const bytes = (part: keyof Sealed) => Buffer.from(sealed[part], 'base64');
  if (!key) throw new ErrandError('setup', "The batch's sign-in is encrypted. Give this worker its ERRAND_QUEUE_KEY.");
  try {
    const decipher = createDecipheriv(CIPHER, scryptSync(key, bytes('salt'), 32), bytes('iv'), { authTagLength: 16 });
    decipher.setAuthTag(bytes('tag'));
    return signInSchema.parse(JSON.parse(Buffer.concat([decipher.update(bytes('data')), decipher.final()]).toString()));
  } catch {
    throw new ErrandError('setup', "The batch's sign-in cannot be opened with this worker's ERRAND_QUEUE_KEY.");
  }
}
