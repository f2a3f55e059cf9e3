import { existsSync, renameSync, rmSync } from 'node:fs';
import { open } from 'node:fs/promises';
import pRetry, { AbortError } from 'p-retry';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import { fetchWith } from '../../util/network.ts';
import { networkFault } from '../../util/network-fault.ts';
import type { Host } from '../host.ts';
import { formatBytes, sizeOf } from './disk.ts';
import { hashFile } from './hash-file.ts';
import { type HubFile, hubHeaders, refusal } from './hub.ts';
import { RateLimited, withinRateLimit } from './rate-limit.ts';

const STALL_MS = 60_000;
const TRIES_WITHOUT_PROGRESS = 3;
const PROGRESS_STEP_BYTES = 2 ** 20;

/** Named by hash, so that what is left of an older revision is never resumed. */
const partOf = (file: HubFile, target: string): string =>
  `${target}.${file.hash.hex.replace(/\W/g, '').slice(0, 12)}.part`;

export const bytesToFetch = (file: HubFile, target: string): number =>
  Math.max(0, file.size - sizeOf(target) - sizeOf(partOf(file, target)));

async function fetchRest(file: HubFile, part: string, onBytes: (done: number) => void, host: Host) {
  const { env, signal } = host;
  const stalled = new AbortController();
  const timer = setTimeout(() => stalled.abort(new Error(`nothing came for ${STALL_MS / 1000} s`)), STALL_MS);
  try {
    let done = sizeOf(part);
    const response = await fetchWith(env)(file.url, {
      headers: { ...hubHeaders(host), ...(done > 0 && { range: `bytes=${done}-` }) },
      signal: signal ? AbortSignal.any([signal, stalled.signal]) : stalled.signal,
    });
    if (response.status === 429) throw new RateLimited(response.headers);
    if (response.status >= 500) throw new Error(`HTTP ${response.status}`);
    if (!response.ok || !response.body) throw refusal(file.path, response, host);
    if (response.status !== 206) done = 0;
    const output = await open(part, done > 0 ? 'a' : 'w');
    try {
      const reader = response.body.getReader();
      for (let read = await reader.read(); !read.done && done <= file.size; read = await reader.read()) {
        timer.refresh();
        await output.writeFile(read.value);
        done += read.value.length;
        onBytes(done);
      }
    } finally {
      await output.close();
    }
    if (done < file.size) throw new Error('the connection closed early');
  } finally {
    clearTimeout(timer);
    stalled.abort();
  }
}

/** Resumes where an earlier try stopped. `target` appears only once the file matches its hash. */
export async function download(file: HubFile, target: string, host: Host): Promise<void> {
  const { reporter, signal } = host;
  const isWhole = async (path: string) =>
    existsSync(path) && sizeOf(path) === file.size && (await hashFile(path, file.hash.kind, signal)) === file.hash.hex;
  if (await isWhole(target)) return;

  const part = partOf(file, target);
  let shown = 0;
  const show = (done: number) => {
    if (file.size < PROGRESS_STEP_BYTES || (done < file.size && Math.abs(done - shown) < PROGRESS_STEP_BYTES)) return;
    shown = done;
    reporter.progress(`Downloading ${file.path}`, Math.min(done, file.size), file.size, 'bytes');
  };
  let furthest = sizeOf(part);
  /** A try that got further than any before it has not failed. */
  const advance = () =>
    withinRateLimit(file.path, host, () => fetchRest(file, part, show, host)).catch((error) => {
      signal?.throwIfAborted();
      const explained = explainFileError(error, part);
      if (explained instanceof ErrandError) throw new AbortError(explained);
      if (sizeOf(part) <= furthest) {
        throw new ErrandError(
          'setup',
          `The download of ${file.path} stopped at ${formatBytes(sizeOf(part))} of ${formatBytes(file.size)}: ` +
            `${networkFault(error)}. Check the connection and run again: it resumes from there.`,
        );
      }
      furthest = sizeOf(part);
    });
  while (!existsSync(part) || sizeOf(part) < file.size) {
    await pRetry(advance, { retries: TRIES_WITHOUT_PROGRESS - 1, minTimeout: 500, signal });
  }
  if (!(await isWhole(part))) {
    rmSync(part);
    throw new ErrandError(
      'setup',
      `The download of ${file.path} does not match its hash, so it was deleted. Run again; if that fails too, ` +
        'check the proxy or the mirror in HF_ENDPOINT.',
    );
  }
  renameSync(part, target);
}
