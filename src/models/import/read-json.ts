import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { z } from 'zod';
import { ErrandError, errorText } from '../../core/errors.ts';
import { readText } from '../../util/files.ts';

const MAX_BYTES = 100 * 2 ** 20;

export const cannotImport = (folder: string, reason: string): ErrandError =>
  new ErrandError('input', `Cannot import ${folder}: ${reason}. Use a GGUF file or repository of this model instead.`);

/** Reads one of a model's JSON files. */
export function readJson<T>(path: string, schema: z.ZodType<T>): T {
  const refuse = (fault: string) => cannotImport(dirname(path), `its ${basename(path)} ${fault}`);
  if (!existsSync(path)) throw refuse('is missing');
  const text = readText(path, MAX_BYTES);
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw refuse(`is not JSON (${errorText(error)})`);
  }
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw refuse(`has an unsupported "${issue?.path.join('.')}" (${issue?.message})`);
}
