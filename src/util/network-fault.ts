import { errorCode, errorText } from '../core/errors.ts';

/** `fetch` says only "fetch failed"; the reason is its innermost cause. */
export function networkFault(error: unknown): string {
  if (error instanceof Error && error.cause) return networkFault(error.cause);
  return errorText(error) || errorCode(error) || 'no answer';
}
