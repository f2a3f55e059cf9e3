import type { z } from 'zod';

/** What is wrong with one field of a request. `text` completes a sentence that starts with the field's label. */
export interface FieldFault {
  field: string;
  text: string;
}

const KINDS: Record<string, string> = { int: 'a whole number', number: 'a number', string: 'text', array: 'a list' };
const UNITS: Record<string, string> = { string: 'characters', array: 'entries' };

function wordsFor(issue: z.core.$ZodIssue): string {
  const wanted = /^expected (.*)/s.exec(issue.message)?.[1];
  if (wanted) return `must be ${wanted}`;
  if (issue.code === 'invalid_type') {
    return issue.message.endsWith('received undefined')
      ? 'is needed'
      : `must be ${KINDS[issue.expected] ?? 'of another kind'}`;
  }
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small') {
    const [least, unit] = [issue.minimum.toLocaleString('en'), UNITS[issue.origin]];
    if (unit) return least === '1' ? 'is needed' : `needs at least ${least} ${unit}`;
    return `must be ${issue.inclusive ? 'at least' : 'more than'} ${least}`;
  }
  if (issue.code === 'too_big') {
    const [most, unit] = [issue.maximum.toLocaleString('en'), UNITS[issue.origin]];
    return unit ? `may have at most ${most} ${unit}` : `must be ${issue.inclusive ? 'at most' : 'less than'} ${most}`;
  }
  return issue.code === 'custom' ? `cannot be used: ${issue.message}` : 'is not written in a form that can be used';
}

export const faultOf = (issue: z.core.$ZodIssue): FieldFault => ({
  field: String(issue.path.findLast((part) => typeof part === 'string') ?? ''),
  text: wordsFor(issue),
});
