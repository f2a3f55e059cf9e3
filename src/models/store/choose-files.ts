import { ErrandError } from '../../core/errors.ts';
import type { HubFile } from './hub.ts';

const PREFERRED_QUANTISATIONS = ['Q4_K_M', 'Q4_0', 'Q5_K_M', 'Q8_0'];
const SHARD = /-\d{5}-of-\d{5}(?=\.gguf$)/i;
const IMPORT_INPUT = /^(model[\w-]*\.safetensors|config\.json|tokenizer(_config)?\.json|chat_template\.jinja)$/;

export const isGguf = ({ path }: HubFile): boolean => /\.gguf$/i.test(path) && !/mmproj/i.test(path);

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
