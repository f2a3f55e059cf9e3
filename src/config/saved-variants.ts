import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import { ErrandError } from '../core/errors.ts';
import { readText, writeAtomically } from '../util/files.ts';
import { parseJsonLines, refuseNewerFormat } from '../util/json-lines.ts';
import { isFile, isFolder } from '../util/paths.ts';
import type { Places } from './places.ts';
import type { Layer } from './profiles.ts';

// A saved variant is a prompt folder whose files stand in the place of the user's own, and not on top of them. So
// what a comparison measures is exactly what runs get once the variant is adopted.

const VERSION = 1;
const VARIANT_FILE = 'variant.json';

const MARK = z.object({ profile: z.string().optional() });

/** With a `profile`, the variant changes only that profile's prompts. */
type Mark = z.output<typeof MARK>;

export const variantFolder = ({ project }: Places, name: string): string => join(project, 'variants', name);

export const isSavedVariant = (folder: string): boolean => isFile(join(folder, VARIANT_FILE));

export function savedVariantNames(places: Places): string[] {
  const root = variantFolder(places, '');
  return (isFolder(root) ? readdirSync(root) : []).filter((name) => isSavedVariant(join(root, name))).sort();
}

export function readVariantMark(folder: string): Mark {
  const path = join(folder, VARIANT_FILE);
  const [stored] = parseJsonLines<{ version?: number }>(readText(path).replaceAll('\n', ''));
  refuseNewerFormat(path, stored?.version, VERSION);
  const parsed = MARK.safeParse(stored);
  if (!parsed.success) throw new ErrandError('input', `${path} is damaged. Mend it, or remove its folder.`);
  return parsed.data;
}

export const markAsVariant = (folder: string, mark: Mark): void =>
  writeAtomically(join(folder, VARIANT_FILE), `${JSON.stringify({ version: VERSION, ...mark })}\n`);

/** The layers of one profile or, with none, the user's layers that hold under every profile. */
export const layersFor = (layers: readonly Layer[], profile: string | undefined): Layer[] =>
  layers.filter(({ name }) =>
    profile ? name === `profile ${profile}` : ['--prompts', 'project', 'home'].includes(name),
  );

/** Puts each saved variant right above the layers that it changes. One for a profile that is not in use drops out. */
export function withSavedVariants(layers: Layer[]): Layer[] {
  const saved = layers.filter(({ name, folder }) => name === '--prompts' && isSavedVariant(folder));
  const placed = layers.filter((layer) => !saved.includes(layer));
  for (const { folder } of saved) {
    const changed = layersFor(placed, readVariantMark(folder).profile);
    const layer = { name: `variant ${basename(folder)}`, folder, replaces: changed.map((one) => one.folder) };
    if (changed[0]) placed.splice(placed.indexOf(changed[0]), 0, layer);
  }
  return placed;
}
