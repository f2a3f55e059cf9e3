import { createHash } from 'node:crypto';

/** The same for the same JSON, on every machine. */
export const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('hex');
