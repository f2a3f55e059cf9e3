import { z } from 'zod';

/** A name that becomes a file's or a folder's. */
export const storeName = z
  .string()
  .regex(/^[\p{L}\p{N}_][\p{L}\p{N}_.@-]{0,63}$/u, 'expected a name of up to 64 letters, digits and _ . @ -');
