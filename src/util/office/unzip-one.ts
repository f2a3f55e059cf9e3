import { inflateRawSync } from 'node:zlib';
import { type UnzipFileInfo, unzipSync } from 'fflate';

/** The code of zlib's error for output that passes its limit. */
export const TOO_LARGE = 'ERR_BUFFER_TOO_LARGE';

const DEFLATE = 8;
const DIRECTORY_ENTRY = 0x02014b50;

/** Where a file's data starts, by its entry in the zip's directory. Undefined in a Zip64 archive. */
function dataOffset(zip: Buffer, name: string): number | undefined {
  for (let at = zip.lastIndexOf(name); at >= 46; at = zip.lastIndexOf(name, at - 1)) {
    const entry = at - 46;
    if (zip.readUInt32LE(entry) !== DIRECTORY_ENTRY || zip.readUInt16LE(entry + 28) !== name.length) continue;
    const header = zip.readUInt32LE(entry + 42);
    return header < zip.length
      ? header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28)
      : undefined;
  }
  return undefined;
}

/** One file of a zip. zlib unpacks it where it can: that is much faster, and stops at `most` bytes. */
export function unzipOne(bytes: Uint8Array, path: string, most: number): Uint8Array | undefined {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  let inflated: Uint8Array | undefined;
  const filter = ({ name, size, originalSize, compression }: UnzipFileInfo) => {
    if (inflated || name.replaceAll('\\', '/').toLowerCase() !== path.toLowerCase()) return false;
    if (originalSize > most) throw Object.assign(new RangeError(), { code: TOO_LARGE });
    const start = compression === DEFLATE ? dataOffset(zip, name) : undefined;
    if (start === undefined) return true;
    // With room for all of it, zlib has no pieces to join.
    const options = { maxOutputLength: most, chunkSize: originalSize + 2 ** 16 };
    inflated = inflateRawSync(zip.subarray(start, start + size), options);
    return false;
  };
  return Object.values(unzipSync(zip, { filter }))[0] ?? inflated;
}
