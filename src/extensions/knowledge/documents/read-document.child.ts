import { parentPort } from 'node:worker_threads';
import { errorText } from '../../../core/errors.ts';
import type { Parsed } from './document-reader.ts';
import { limitPassages } from './limits.ts';
import { readerFor } from './read-document.ts';

async function parse(path: string, bytes: Uint8Array): Promise<Parsed> {
  const warnings: string[] = [];
  try {
    const passages = (await readerFor(path)?.(bytes, (fault) => warnings.push(fault))) ?? [];
    limitPassages(passages.length);
    return { passages, warnings };
  } catch (error) {
    return { fault: error instanceof RangeError ? 'it is nested too deep' : errorText(error) };
  }
}

parentPort?.on('message', async ({ path, bytes }) => parentPort?.postMessage(await parse(path, bytes)));
