import type { Message } from '../core/message.ts';
import type { Prompts } from './prompts.ts';
import { type Fault, faultAt, TemplateError } from './template/fault.ts';

interface Budget {
  /** A request with nothing in it that can be shortened. */
  sample: Message;
  limit: number;
  loadTokenizer(): Promise<(text: string) => number>;
}

async function measure(prompts: Prompts, { sample, limit, loadTokenizer }: Budget): Promise<Fault[]> {
  const { messages, sources } = prompts.renderChat(sample);
  const text = messages.map(({ content }) => content).join('\n');
  // No token is shorter than a byte, so a short prompt needs no tokenizer.
  if (Buffer.byteLength(text) <= limit) return [];
  const count = await loadTokenizer();
  // In slices, since a tokenizer takes quadratic time over one unbroken run of characters.
  const tokens = (text.match(/.{1,2000}(?:\s|$)|.{1,2000}/gsu) ?? []).reduce((sum, slice) => sum + count(slice), 0);
  if (tokens <= limit) return [];
  const shares = new Map<string, number>();
  for (const { file, length } of sources.flat()) shares.set(file, (shares.get(file) ?? 0) + length);
  const [[file, length] = ['', 0]] = [...shares].sort((a, b) => b[1] - a[1]);
  const fault =
    `The prompt is over budget: ${tokens.toLocaleString('en')} tokens, and ${limit.toLocaleString('en')} fit. ` +
    `This file is ${Math.round((100 * length) / text.length)}% of it. Shorten it, or use a larger --context-window.`;
  return [faultAt({ file, text: '' }, 0, fault)];
}

/** Renders the sample, which also finds the faults that only rendering shows, such as a runaway loop. */
export const checkBudget = (prompts: Prompts, budget: Budget): Promise<Fault[]> =>
  measure(prompts, budget).catch((error) => {
    if (error instanceof TemplateError) return [error.fault];
    throw error;
  });
