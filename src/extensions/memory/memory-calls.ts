import { z } from 'zod';

export const saveMemory = {
  name: 'save_memory',
  args: z.object({ text: z.string().trim().min(1), days: z.number().positive().max(36_500).optional() }),
};

export const searchMemory = { name: 'search_memory', args: z.object({ query: z.string().trim().min(1) }) };

export const forgetMemory = { name: 'forget_memory', args: z.object({ number: z.int().positive() }) };

/** Saving is always of use, and the others once the store holds something. A frozen store can only be searched. */
export const usableCalls = (isFilled: boolean, isFrozen: boolean) => [
  ...(isFrozen ? [] : [saveMemory]),
  ...(isFilled ? [searchMemory, ...(isFrozen ? [] : [forgetMemory])] : []),
];
