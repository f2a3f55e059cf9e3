import { createRequire } from 'node:module';

/** Loads a library at its first use, where the caller is synchronous and so cannot `await import`. */
export const requireModule: <Module>(name: string) => Module = createRequire(import.meta.url);
