import { basename } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import type { HubFile } from './hub.ts';

const PREFERRED_QUANTISATIONS = ['Q4_K_M', 'Q4_0', 'Q5_K_M', 'Q8_0'];
const SHARD = /-\d{5}-of-\d{5}(?=\.gguf$)/i;
const IMPORT_INPUT = /^(model[\w-]*\.safetensors|config\.json|tokenizer(_config)?\.json|chat_template\.jinja)$/;

/** A projector for pictures, or a draft model for speculative decoding. A model's own name may hold "MTP" later on. */
const COMPANION = /mmproj|^(mtp|eagle3|dflash|dspark)-/i;
const QUANTISATION = /(^|[-_.])(I?Q|B?F)\d/i;

/** Whether the file is a model as GGUF. One that was quantised with an importance matrix may be named after both. */
export function isGguf({ path }: HubFile): boolean {
  const name = basename(path);
  return /\.gguf$/i.test(name) && !COMPANION.test(name) && (!/imatrix/i.test(name) || QUANTISATION.test(name));
}

function chooseGguf(repo: string, ggufs: HubFile[], choice?: string): HubFile[] {
  const named = (label: string) =>
    ggufs.find(({ path }) => path === label) ??
    ggufs.find(({ path }) => `-${path.replace(SHARD, '')}`.toUpperCase().split(/[-./]/).includes(label.toUpperCase()));
  const chosen = choice ? named(choice) : (PREFERRED_QUANTISATIONS.map(named).find(Boolean) ?? ggufs[0]);
  if (!chosen) {
    const names = ggufs.slice(0, 30).map(({ path }) => path);
    throw new ErrandError('input', `${repo} has no GGUF file for "${choice}". It has: ${names.join(', ')}.`);
  }
  return ggufs.filter(({ path }) => path.replace(SHARD, '') === chosen.path.replace(SHARD, ''));
}

/** One GGUF model with all its shards, or else what an import needs, the smallest first. */
export function chooseFiles(repo: string, files: HubFile[], choice?: string): HubFile[] {
  const ggufs = files.filter(isGguf).sort((a, b) => a.path.localeCompare(b.path));
  if (ggufs.length > 0) return chooseGguf(repo, ggufs, choice);
  const inputs = files.filter(({ path }) => IMPORT_INPUT.test(path));
  if (!inputs.some(({ path }) => path.endsWith('.safetensors'))) {
    throw new ErrandError('input', `${repo} has neither a GGUF file nor safetensors. Name a repository that has.`);
  }
  return inputs.sort((a, b) => a.size - b.size);
}
