import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { crc32 } from 'node:zlib';
import { ErrandError } from '../core/errors.ts';
import { writeAtomically } from '../util/files.ts';
import { childProgram, pyodideFolder, spawnPython } from './spawn-python.ts';

const PATIENCE_MS = 120_000;
const CHECKSUM_BYTES = 4;
const KEEP_OTHERS_MS = 7 * 86_400_000;

const loading = new Map<string, Promise<Buffer>>();

export const cannotStart = (why: string): ErrandError =>
  new ErrandError('setup', `Python did not start: ${why.trim().slice(-600) || 'it took too long'}. Reinstall Errand.`);

async function makeSnapshot(): Promise<Buffer> {
  const child = spawnPython();
  const timer = setTimeout(() => child.process.kill('SIGKILL'), PATIENCE_MS);
  try {
    const [snapshot, faults, [code]] = await Promise.all([
      buffer(child.output),
      text(child.faults),
      once(child.process, 'exit'),
    ]);
    if (code !== 0) throw cannotStart(faults);
    return snapshot;
  } finally {
    clearTimeout(timer);
  }
}

function checksum(snapshot: Buffer): Buffer {
  const sum = Buffer.alloc(CHECKSUM_BYTES);
  sum.writeUInt32BE(crc32(snapshot));
  return sum;
}

async function loadOrMake(folder: string, file: string): Promise<Buffer> {
  const stored = await readFile(file).catch(() => Buffer.alloc(0));
  const body = stored.subarray(CHECKSUM_BYTES);
  if (body.length > 0 && checksum(body).equals(stored.subarray(0, CHECKSUM_BYTES))) return body;
  const snapshot = await makeSnapshot();
  try {
    writeAtomically(file, Buffer.concat([checksum(snapshot), snapshot]), 0o600);
    for (const other of readdirSync(folder).map((name) => join(folder, name))) {
      if (Date.now() - statSync(other).mtimeMs > KEEP_OTHERS_MS) rmSync(other);
    }
  } catch {
    // Without a cache, Python only starts more slowly.
  }
  return snapshot;
}

/** The memory of an interpreter that has started but run nothing of anyone's. It is made once for each build. */
export function startingSnapshot(cache: string): Promise<Buffer> {
  const build = createHash('sha256')
    .update(readFileSync(childProgram()))
    .update(readFileSync(join(pyodideFolder(), 'package.json')))
    .digest('hex');
  const folder = join(cache, 'python');
  const file = join(folder, `${build.slice(0, 16)}.snapshot`);
  const snapshot = loading.get(file) ?? loadOrMake(folder, file).finally(() => loading.delete(file));
  loading.set(file, snapshot);
  return snapshot;
}
