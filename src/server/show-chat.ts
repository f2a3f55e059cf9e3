import { z } from 'zod';
import type { Prompts } from '../prompts/prompts.ts';
import type { Chat } from '../prompts/split-chat.ts';

export const shownChat = z.array(
  z.object({
    role: z.enum(['system', 'user', 'assistant']),
    parts: z
      .array(
        z.object({ text: z.string(), file: z.string(), prompt: z.string().optional(), layer: z.string().optional() }),
      )
      .describe("joined, their texts are the message's content"),
  }),
);

export type ShownChat = z.output<typeof shownChat>;

/** A request cut where its source changes. A file that is still in the layers gets its prompt's name. */
export function showChat({ messages, sources }: Chat, prompts: Prompts | undefined): ShownChat {
  return messages.map(({ role, content }, index) => {
    const spans = sources[index]?.length ? sources[index] : [{ file: '', length: content.length }];
    let end = 0;
    const parts = spans.map(({ file, length }, place) => {
      const start = end;
      // Redacting a secret changes a text's length, so the last part takes whatever is left.
      end = place === spans.length - 1 ? content.length : start + length;
      const known = prompts?.catalogue.fileOf({ file, text: '' });
      return { text: content.slice(start, end), file, prompt: known?.name, layer: known?.layer.name };
    });
    return { role, parts };
  });
}
