import { z } from 'zod';

const words = z.string().trim().min(1);

export const SEARCH_WEB = { name: 'search_web', args: z.object({ query: words }) };

export const RUN_INSTRUMENT = {
  name: 'run_instrument',
  args: z.object({
    name: words,
    args: z
      .array(z.union([z.string(), z.number()]))
      .max(100)
      .default([]),
  }),
};

export const READ_INSTRUMENT = { name: 'read_instrument', args: z.object({ name: words }) };

export const FIND_INSTRUMENTS = { name: 'find_instruments', args: z.object({ query: words }) };
