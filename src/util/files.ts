import { randomBytes } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, extname, resolve, sep } from 'node:path';
import type * as Iconv from 'iconv-lite';
import type * as Jschardet from 'jschardet';
import { ErrandError, explainFileError } from '../core/errors.ts';
import { packagePath } from './package-root.ts';
import { destinationOf, isThere } from './paths.ts';
import { requireModule } from './require-module.ts';

const MAX_TEXT_BYTES = 10 * 2 ** 20;

/** Unicode, and what Windows saves text in around the world. */
const ENCODINGS = [
  ...['ascii', 'utf-8', 'utf-8-sig', 'utf-16', 'utf-16-le', 'utf-16-be', 'utf-32'],
  ...['cp932', 'euc-jis-2004', 'cp949', 'gb18030', 'big5hkscs', 'cp874'],
  ...['cp1250', 'cp1251', 'cp1252', 'cp1253', 'cp1254', 'cp1255', 'cp1256', 'cp1257', 'cp1258'],
];

const iconv = () => requireModule<typeof Iconv>('iconv-lite');

export const isEncoding = (name: string): boolean => iconv().encodingExists(name);

/** Bytes that are no text at all have no encoding, and pass as UTF-8. */
export function encodingOf(bytes: Uint8Array): string {
  const options = { includeEncodings: ENCODINGS, maxBytes: bytes.length + 1 };
  const { encoding } = requireModule<typeof Jschardet>('jschardet').chardet.detect(bytes, options);
  // The detector's names for text with a BOM, as the decoder spells them.
  const spelled = { 'UTF-8-SIG': 'utf-8', 'UTF-16': bytes[0] === 0xfe ? 'UTF-16BE' : 'UTF-16LE' };
  return spelled[encoding as keyof typeof spelled] ?? encoding ?? 'utf-8';
}

/** Text as people save it, with or without a BOM, with any line ends. */
export const decodeText = (bytes: Uint8Array, encoding = encodingOf(bytes)): string =>
  iconv().decode(bytes, encoding).replace(/\r\n?/g, '\n');

export const SHIPPED_FOLDER = packagePath('prompts') + sep;

export const isShippedFile = (path: string): boolean => resolve(path).startsWith(SHIPPED_FOLDER);

export function readText(path: string, maxBytes = MAX_TEXT_BYTES): string {
  try {
    // Every start reads some of these. They are known to be UTF-8, so the detector need not be loaded.
    if (isShippedFile(path)) return readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
    if (statSync(path).size > maxBytes) {
      throw new ErrandError('input', `${path} is over the limit of ${maxBytes.toLocaleString('en')} bytes.`);
    }
    return decodeText(readFileSync(path));
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** False if this user may not give the file that owner. */
function takeOwner(path: string, { uid, gid }: Stats): boolean {
  try {
    const now = statSync(path);
    if (now.uid !== uid || now.gid !== gid) chownSync(path, uid, gid);
    return true;
  } catch {
    return false;
  }
}

/** What is too large to hold is given as a function, which makes its pieces each time that they are needed. */
export type Content = string | Uint8Array | (() => Iterable<string>);

export const piecesOf = (content: Content): Iterable<string | Uint8Array> =>
  typeof content === 'function' ? content() : [content];

function write(path: string, content: Content, mode?: number): void {
  const file = openSync(path, 'w', mode);
  try {
    for (const piece of piecesOf(content)) writeFileSync(file, piece);
  } finally {
    closeSync(file);
  }
}

/**
 * Replaces a file's content in one step, so that a crash or a full disk leaves the old one whole.
 * Links to it, its owner and its permissions stay; `mode` is the most that those may allow.
 */
export function writeAtomically(path: string, content: Content, mode?: number): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    // A device or a pipe, such as /dev/stdout.
    if (old && !old.isFile()) {
      write(path, content);
      return;
    }
    const target = destinationOf(resolve(path));
    if (old) accessSync(target, constants.W_OK);
    mkdirSync(dirname(target), { recursive: true });
    const draft = `${target}.${randomBytes(4).toString('hex')}.tmp`;
    const kept = old && old.mode & (mode ?? 0o777);
    try {
      write(draft, content, kept ?? mode);
      // A new file would part from its other names or its owner. The draft has shown that the disk has room.
      const isInPlace = old && (old.nlink > 1 || !takeOwner(draft, old));
      const written = isInPlace ? target : draft;
      if (kept !== undefined && (statSync(written).mode & 0o777) !== kept) chmodSync(written, kept);
      if (isInPlace) write(target, content);
      else renameSync(draft, target);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch (error) {
    throw explainFileError(error, path);
  }
}

/** A name that nothing has, such as `orders.partial.csv` or `orders.partial-2.csv` for `orders.csv`. */
export function nameBeside(path: string, word: string): string {
  const ending = extname(path);
  for (let number = 1; ; number++) {
    const name = `${path.slice(0, path.length - ending.length)}.${word}${number > 1 ? `-${number}` : ''}${ending}`;
    if (!isThere(name)) return name;
  }
}
