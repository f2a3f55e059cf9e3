import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { ErrandError, explainFileError } from './errors.ts';

const MAX_TEXT_BYTES = 10 * 2 ** 20;

function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return 'utf-8';
}

/** Text as people save it: UTF-8, UTF-16 or Windows-1252, with or without a BOM, with any line ends. */
export function decodeText(bytes: Uint8Array): string {
  let text: string;
  try {
    text = new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes);
  } catch {
    // Without `stream`, Node 20 reads this encoding as Latin-1 and loses euro signs and curly quotes.
    text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  }
  return text.replace(/\r\n?/g, '\n');
}

export function readText(path: string, maxBytes = MAX_TEXT_BYTES): string {
  try {
    if (statSync(path).size > maxBytes) {
      throw new ErrandError('input', `${path} is over the limit of ${maxBytes.toLocaleString('en')} bytes.`);
    }
    return decodeText(readFileSync(path));
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** Replaces a file in one step, so that a crash or a full disk leaves the old one whole. */
export function writeAtomically(path: string, content: string | Uint8Array, mode?: number): void {
  const draft = `${path}.${randomBytes(4).toString('hex')}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(draft, content, { mode });
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw explainFileError(error, path);
  }
}
