import { ErrandError } from '../../core/errors.ts';
import { whole } from '../../core/figures.ts';
import { MAX_LINES } from '../../util/measure-text.ts';

export const MAX_ROWS = 100_000;

export function limitRows(filled: number, all = filled): void {
  if (filled <= MAX_ROWS && all <= MAX_LINES) return;
  const limit =
    filled > MAX_ROWS ? `${whole(MAX_ROWS)} rows. Split it` : `${whole(MAX_LINES)} lines. Remove the empty ones`;
  throw new ErrandError('input', `it has more than the limit of ${limit}`);
}
