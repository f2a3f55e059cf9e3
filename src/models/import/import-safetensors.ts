import { createHash } from 'node:crypto';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ErrandError } from '../../core/errors.ts';
import type { Host } from '../host.ts';
import { requireSpace } from '../store/disk.ts';
import { type Architecture, llama } from './architecture.ts';
import { ggufHeader, paddingAfter } from './gguf-header.ts';
import { BLOCK, type Encoding, F32, Q4_0, Q8_0 } from './quantise.ts';
import { openSafetensors, valueCount } from './safetensors.ts';

/** Smaller models lose too much in four bits, and are quick enough in eight. */
const FOUR_BITS_FROM_PARAMETERS = 1e9;
/** llama.cpp adds these tables to its sums as they are. */
const UNQUANTISED = ['token_types.weight', 'position_embd.weight'];

function weightEncoding(parameters: number, choice?: string): Encoding {
  if (choice === undefined) return parameters < FOUR_BITS_FROM_PARAMETERS ? Q8_0 : Q4_0;
  const encoding = new Map(Object.entries({ Q4_0, Q8_0, F32 })).get(choice.toUpperCase());
  if (!encoding) throw new ErrandError('input', `Safetensors are imported as Q4_0, Q8_0 or F32, not as "${choice}".`);
  return encoding;
}

/** About how many bytes an import of this many parameters writes. */
export const importedSize = (parameters: number, choice?: string): number =>
  (1.1 * parameters * weightEncoding(parameters, choice).bytesPerBlock) / BLOCK;

function encodingFor(name: string, [, width]: number[], weights: Encoding): Encoding {
  if (width === undefined || width % BLOCK !== 0 || UNQUANTISED.includes(name)) return F32;
  return weights === Q4_0 && !name.startsWith('blk.') ? Q8_0 : weights;
}

/** Converts a folder with a model in safetensors to one GGUF file, and returns that file's SHA-256. */
export async function importSafetensors(
  folder: string,
  target: string,
  choice: string | undefined,
  { reporter, signal }: Host,
  architecture: Architecture = llama,
): Promise<string> {
  const { metadata, arrange, rowsPerRead } = architecture(folder);
  const sources = [...arrange(await openSafetensors(folder))];
  const parameters = sources.reduce((sum, [, { shape }]) => sum + valueCount(shape), 0);
  const weights = weightEncoding(parameters, choice);
  const tensors = sources.map(([name, tensor]) => {
    const encoding = encodingFor(name, tensor.shape, weights);
    return { name, ...tensor, ...encoding, bytes: (valueCount(tensor.shape) / BLOCK) * encoding.bytesPerBlock };
  });
  const draft = `${target}.part`;
  await rm(draft, { force: true });
  requireSpace(dirname(target), importedSize(parameters, choice));

  const hash = createHash('sha256');
  const output = await open(draft, 'wx');
  const write = (bytes: Buffer) => {
    hash.update(bytes);
    return output.writeFile(bytes);
  };
  try {
    await write(ggufHeader(metadata, tensors));
    for (const [index, { shape, read, encode, bytes }] of tensors.entries()) {
      const count = valueCount(shape);
      const step = rowsPerRead * (shape[1] ?? count);
      for (let first = 0; first < count; first += step) {
        signal?.throwIfAborted();
        await write(encode(await read(first, Math.min(step, count - first))));
      }
      await write(paddingAfter(bytes));
      reporter.progress('Converting the model to GGUF', index + 1, tensors.length);
    }
    await output.sync();
    await output.close();
    await rename(draft, target);
    return hash.digest('hex');
  } finally {
    await output.close();
    await rm(draft, { force: true });
  }
}
