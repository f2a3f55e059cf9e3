import type { Metadata } from './gguf-header.ts';
import { architectureMetadata, readLlamaConfig } from './llama-config.ts';
import { llamaTensors } from './llama-tensors.ts';
import type { StoredTensor } from './safetensors.ts';
import { tokenizerMetadata } from './tokenizer-metadata.ts';

const HEADS_PER_READ = 4;

/** How one family of models is laid out as GGUF. It needs no weights, and throws for a model of another family. */
export type Architecture = (folder: string) => {
  metadata: Metadata;
  /** The tensors under their GGUF names. */
  arrange(stored: Map<string, StoredTensor>): Map<string, StoredTensor>;
  rowsPerRead: number;
};

export const llama: Architecture = (folder) => {
  const config = readLlamaConfig(folder);
  return {
    metadata: { ...architectureMetadata(config), ...tokenizerMetadata(folder, config) },
    arrange: (stored) => llamaTensors(folder, stored, config),
    rowsPerRead: HEADS_PER_READ * config.head_dim,
  };
};
