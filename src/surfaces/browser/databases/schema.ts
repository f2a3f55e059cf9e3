import { z } from 'zod';

const keyPaths = { keyPath: z.string().nullish(), keyPathArray: z.array(z.string()).nullish() };
const any = z.unknown().optional();

/** A database of IndexedDB, as Playwright's `storageState` has it. A key or a value is plain JSON, or else encoded. */
export const databaseSchema = z.object({
  name: z.string(),
  version: z.number().int().positive(),
  stores: z.array(
    z.object({
      name: z.string(),
      autoIncrement: z.boolean(),
      ...keyPaths,
      indexes: z.array(z.object({ name: z.string(), ...keyPaths, multiEntry: z.boolean(), unique: z.boolean() })),
      records: z.array(z.object({ key: any, keyEncoded: any, value: any, valueEncoded: any })),
    }),
  ),
});

export type Database = z.infer<typeof databaseSchema>;
