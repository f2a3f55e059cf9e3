/** The milliseconds that a `Retry-After` header asks for, in seconds or as a date; `NaN` if it does neither. */
export function retryAfter(header: string | null | undefined): number {
  if (!header?.trim()) return Number.NaN;
  return Number.isFinite(Number(header)) ? Number(header) * 1000 : Date.parse(header) - Date.now();
}
