import { createHmac, randomBytes, randomInt } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import { sha256 } from '../../util/digest.ts';
import { readText, writeAtomically } from '../../util/files.ts';

const VERSION = 1;
export const CODE_MINUTES = 10;
const MAX_TRIES = 5;
/** Crockford's base 32, which has no letters that look like digits. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

interface Offer {
  version: number;
  digest: string;
  expires: number;
  triesLeft: number;
}

const asIssued = (typed: string): string =>
  typed
    .normalize('NFKC')
    .toUpperCase()
    .replace(/[^A-Z\d]/g, '')
    .replace(/[IL]/g, '1')
    .replaceAll('O', '0');

const offerPath = (home: string): string => join(home, 'panel', 'code.json');
const keysFolder = (home: string): string => join(home, 'panel', 'paired');
/** A key counts only from the extension that it was given to, and is not itself stored. */
const keyPath = (home: string, origin: string, key: string): string =>
  join(keysFolder(home), `${sha256(`${origin} ${key}`)}.json`);

const save = (path: string, value: object): void =>
  writeAtomically(path, JSON.stringify({ version: VERSION, ...value }), 0o600);

function readOffer(home: string): Offer | undefined {
  try {
    const offer: Offer = JSON.parse(readText(offerPath(home)));
    return offer.version === VERSION && offer.expires > Date.now() && offer.triesLeft > 0 ? offer : undefined;
  } catch {
    // A code that cannot be read is replaced in the same way as one that has run out.
    return undefined;
  }
}

/** A code that pairs one side panel. It replaces any earlier one. */
export function newPairingCode(home: string): string {
  const code = Array.from({ length: 8 }, () => ALPHABET[randomInt(ALPHABET.length)]).join('');
  save(offerPath(home), { digest: sha256(code), expires: Date.now() + CODE_MINUTES * 60_000, triesLeft: MAX_TRIES });
  return `${code.slice(0, 4)}-${code.slice(4)}`;
}

/** Trades the code for a lasting key. */
export function pair(home: string, origin: string, code: string): string {
  const offer = readOffer(home);
  if (!offer)
    throw new ErrandError('input', 'That code has run out or been used. Run "errand extension" for a new one.');
  if (offer.digest !== sha256(asIssued(code))) {
    save(offerPath(home), { ...offer, triesLeft: offer.triesLeft - 1 });
    throw new ErrandError('input', 'That is not the code. Type the one that "errand extension" printed last.');
  }
  const key = randomBytes(32).toString('hex');
  save(keyPath(home, origin, key), { origin, paired: new Date().toISOString() });
  rmSync(offerPath(home), { force: true });
  return key;
}

export const isPaired = (home: string, origin: string, key: string): boolean => existsSync(keyPath(home, origin, key));

/** Shows a panel that this is the server that it paired with, before it sends its key. A proof holds for one port. */
export function proofsOf(home: string, port: number | undefined, nonce: string): string[] {
  const files = existsSync(keysFolder(home)) ? readdirSync(keysFolder(home)) : [];
  return files.map((file) => createHmac('sha256', basename(file, '.json')).update(`${port} ${nonce}`).digest('hex'));
}

/** Returns how many panels were paired. */
export function unpairAll(home: string): number {
  const count = existsSync(keysFolder(home)) ? readdirSync(keysFolder(home)).length : 0;
  rmSync(join(home, 'panel'), { recursive: true, force: true });
  return count;
}
