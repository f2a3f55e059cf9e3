import { createHash } from 'node:crypto';

export const sha256 = (content: string | Uint8Array): string => createHash('sha256').update(content).digest('hex');

/** The same for the same JSON, on every machine. */
export const digest = (value: unknown): string => sha256(JSON.stringify(value));
