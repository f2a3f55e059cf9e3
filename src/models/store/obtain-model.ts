import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import type { Host } from '../host.ts';
import { type Architecture, llama } from '../import/architecture.ts';
import { importedSize, importSafetensors } from '../import/import-safetensors.ts';
import { chooseFiles, isGguf } from './choose-files.ts';
import { formatBytes, requireSpace } from './disk.ts';
import { bytesToFetch, download } from './download.ts';
import { hashFile } from './hash-file.ts';
import { type HubFile, listHubFiles } from './hub.ts';
import { verifiedModel, writeManifest } from './manifest.ts';
import type { ModelSource } from './model-source.ts';
import { withLock } from './with-lock.ts';

const IMPORTED = 'model.gguf';

const sum = (numbers: number[]): number => numbers.reduce((a, b) => a + b, 0);

function removeFrom(folder: string, isLeftOver: (name: string) => boolean): void {
  for (const name of readdirSync(folder).filter(isLeftOver))
    rmSync(join(folder, name), { recursive: true, force: true });
}

async function importInto(
  folder: string,
  from: string,
  choice: string | undefined,
  host: Host,
  architecture: Architecture,
): Promise<void> {
  const sha256 = await importSafetensors(from, join(folder, IMPORTED), choice, host, architecture);
  writeManifest(folder, [{ name: IMPORTED, sha256 }]);
}

async function fetchInto(
  folder: string,
  repo: string,
  choice: string | undefined,
  host: Host,
  architecture: Architecture,
): Promise<void> {
  const files = chooseFiles(repo, await listHubFiles(repo, host), choice);
  const ready = files.every(isGguf);
  const downloads = ready ? folder : join(folder, 'source');
  const target = (file: HubFile) => join(downloads, basename(file.path));
  const total = sum(files.map(({ size }) => size));
  const missing = sum(files.map((file) => bytesToFetch(file, target(file))));
  requireSpace(folder, missing + (ready ? 0 : importedSize(total / 2, choice)));
  host.reporter.notice(`Fetching ${repo} (${formatBytes(total)}) into ${folder}. This happens once.`);
  mkdirSync(downloads, { recursive: true });

  if (ready) {
    const hashed = [];
    for (const file of files) {
      await download(file, target(file), host);
      const sha256 = file.hash.kind === 'sha256' ? file.hash.hex : await hashFile(target(file), 'sha256');
      hashed.push({ name: basename(file.path), sha256 });
    }
    return writeManifest(folder, hashed);
  }
  const isWeights = ({ path }: HubFile) => path.endsWith('.safetensors');
  for (const file of files.filter((file) => !isWeights(file))) await download(file, target(file), host);
  // A model that cannot be imported is refused before its gigabytes are fetched.
  architecture(downloads);
  for (const file of files.filter(isWeights)) await download(file, target(file), host);
  await importInto(folder, downloads, choice, host, architecture);
}

/** The path of the source's GGUF file, downloaded or imported into `store` unless it is there already. */
export async function obtainModel(
  source: ModelSource,
  store: string,
  host: Host,
  architecture = llama,
): Promise<string> {
  if (source.kind === 'file') return source.path;
  const folder = join(store, source.key);
  try {
    const stored = await verifiedModel(folder, host);
    if (stored) return stored;
    mkdirSync(folder, { recursive: true });
    return await withLock(join(folder, 'lock'), host, async () => {
      if (!(await verifiedModel(folder, host))) {
        if (source.kind === 'hub') await fetchInto(folder, source.repo, source.choice, host, architecture);
        else await importInto(folder, source.path, source.choice, host, architecture);
      }
      removeFrom(folder, (name) => name === 'source' || name.endsWith('.part'));
      if (source.kind === 'folder') removeFrom(store, (name) => name.startsWith(source.family) && name !== source.key);
      const path = await verifiedModel(folder, host);
      if (!path) throw new ErrandError('setup', `${folder} changed while it was being filled. Run again.`);
      return path;
    });
  } catch (error) {
    host.signal?.throwIfAborted();
    throw explainFileError(error, folder);
  }
}
