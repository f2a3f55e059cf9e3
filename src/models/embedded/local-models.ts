import { join } from 'node:path';
import { plural } from '../../util/text.ts';
import { formatBytes } from '../store/disk.ts';
import { readManifest } from '../store/manifest.ts';
import { hubSource } from '../store/model-source.ts';

export interface Hardware {
  cores: number;
  /** In bytes. */
  memory: number;
  gpu?: { name: string; memory: number };
}

/** What `local` may stand for, the best first. */
const LOCAL_MODELS: { id: string; suits(hardware: Hardware): boolean }[] = [
  {
    id: 'Qwen/Qwen3-4B-GGUF:Q4_K_M',
    suits: ({ cores, memory, gpu }) => (gpu?.memory ?? 0) >= 4e9 || (cores >= 8 && memory >= 7e9),
  },
  { id: 'HuggingFaceTB/SmolLM3-3B', suits: ({ memory }) => memory >= 6e9 },
  { id: 'HuggingFaceTB/SmolLM2-1.7B-Instruct', suits: () => true },
];

const isDownloaded = (id: string, store: string): boolean => readManifest(join(store, hubSource(id).key)) !== undefined;

export const suitedModels = (hardware: Hardware): string[] =>
  LOCAL_MODELS.filter(({ suits }) => suits(hardware)).map(({ id }) => id);

/** The models to try, in order. One on disk comes first, so that no start after a fallback needs the hub. */
export const localCandidates = (hardware: Hardware, store: string): string[] =>
  suitedModels(hardware).sort((a, b) => Number(isDownloaded(b, store)) - Number(isDownloaded(a, store)));

export const describeHardware = ({ cores, memory, gpu }: Hardware): string =>
  `${plural(cores, 'core')}, ${formatBytes(memory)} of memory, ` +
  (gpu ? `${gpu.name} with ${formatBytes(gpu.memory)}` : 'no GPU');
