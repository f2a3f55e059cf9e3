import { statfsSync, statSync } from 'node:fs';
import { ErrandError } from '../../core/errors.ts';

export const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

export const formatBytes = (bytes: number): string =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.ceil(bytes / 1e6)} MB`;

export function requireSpace(folder: string, bytes: number): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  // Some network file systems report no size at all.
  if (blocks === 0 || bavail * bsize >= bytes) return;
  throw new ErrandError(
    'setup',
    `Not enough disk space in ${folder}: the model needs ${formatBytes(bytes)}, and ${formatBytes(bavail * bsize)} ` +
      'is free. Free some space, or set ERRAND_MODELS to a folder on another disk.',
  );
}
