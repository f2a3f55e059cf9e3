import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { writeAtomically } from '../../util/files.ts';
import { refuseNewerFormat } from '../../util/json-lines.ts';
import type { Host } from '../host.ts';
import { hashFile } from './hash-file.ts';

const VERSION = 1;
const NAME = 'manifest.json';

const entry = z.object({
  name: z.string().regex(/^[^/\\]+$/),
  sha256: z.string(),
  size: z.number(),
  mtimeMs: z.number(),
});
const manifest = z.object({ version: z.literal(VERSION), files: z.tuple([entry], entry) });

/** The GGUF files of a finished model, the one to load first. A folder without a manifest is unfinished. */
export function readManifest(folder: string) {
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(readFileSync(join(folder, NAME), 'utf8'));
  } catch {
    return undefined;
  }
  refuseNewerFormat(join(folder, NAME), data?.version, VERSION);
  return manifest.safeParse(data).data?.files;
}

export function writeManifest(folder: string, hashed: { name: string; sha256: string }[]): void {
  const files = hashed.map(({ name, sha256 }) => {
    const { size, mtimeMs } = statSync(join(folder, name));
    return { name, sha256, size, mtimeMs };
  });
  writeAtomically(join(folder, NAME), `${JSON.stringify({ version: VERSION, files }, null, 2)}\n`);
}

/** The path to load, if the folder holds a whole model. A file is hashed again only after it was touched. */
export async function verifiedModel(folder: string, { reporter, signal }: Host): Promise<string | undefined> {
  const files = readManifest(folder);
  if (!files) return undefined;
  let touched = false;
  for (const { name, sha256, size, mtimeMs } of files) {
    const path = join(folder, name);
    const now = statSync(path, { throwIfNoEntry: false });
    if (now?.size === size && now.mtimeMs === mtimeMs) continue;
    touched = true;
    if (now?.size === size && (await hashFile(path, 'sha256', signal)) === sha256) continue;
    reporter.notice(`${path} is ${now ? 'damaged' : 'missing'}, so it will be replaced.`);
    rmSync(join(folder, NAME), { force: true });
    return undefined;
  }
  try {
    if (touched) writeManifest(folder, files);
  } catch {
    // A read-only copy of the folder works too; it is only hashed at each start.
  }
  return join(folder, files[0].name);
}
