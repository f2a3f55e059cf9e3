import { z } from 'zod';

const words = z.string().trim().min(1);

/** The arguments of `text`, in a script and in a client's call. */
export const TEXT_ARGUMENTS = z.object({
  near: words,
  column: words.optional(),
  like: z.string().includes('{}').optional(),
  until: words.optional(),
});

export const EXPECT_ARGUMENTS = z.object({ what: z.unknown(), seconds: z.number().min(0).max(600).optional() });
