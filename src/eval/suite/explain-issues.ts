import type { z } from 'zod';
import { didYouMean } from '../../util/nearest.ts';
import type { FieldPath } from './read-source.ts';

export interface FieldFault {
  path: FieldPath;
  text: string;
}

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  array: 'a list',
  object: 'a set of fields',
  record: 'a set of fields',
  boolean: 'true or false',
};

/** For `safeParse`: wording that needs the schema or the input, which a finished issue no longer has. */
export const wordIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'unrecognized_keys') {
    const known = Object.keys((issue.inst as z.ZodObject).shape).filter((key) => key !== '$schema');
    return `is not a field.${didYouMean(issue.keys[0] ?? '', known) || ` Fields here: ${known.join(', ')}.`}`;
  }
  if (issue.code === 'invalid_type') {
    return issue.input === undefined ? 'is missing' : `expected ${TYPE_NAMES[issue.expected] ?? issue.expected}`;
  }
  if (issue.code === 'invalid_key') return 'is not a name of letters, digits and _';
  return issue.code === 'too_small' && issue.origin !== 'number' ? 'is empty' : undefined;
};

const isWrongKind = (issue: Issue): boolean =>
  issue.path.length === 0 &&
  (issue.code === 'invalid_union'
    ? issue.errors.flat().every(isWrongKind)
    : issue.code === 'invalid_type' || issue.code === 'custom');

const kindsOf = (issue: Issue): string[] =>
  issue.code === 'invalid_union' ? issue.errors.flat().flatMap(kindsOf) : [issue.message.replace('expected ', '')];

/** One fault a field. Of a union's branches, only the one that the writer evidently meant is told. */
export function explainIssues(issues: readonly Issue[], under: FieldPath = []): FieldFault[] {
  return issues.flatMap((issue) => {
    const path = [...under, ...issue.path];
    if (issue.code === 'unrecognized_keys') return { path: [...path, issue.keys[0] ?? ''], text: issue.message };
    if (issue.code !== 'invalid_union') return { path, text: `${issue.message}.` };
    const meant = issue.errors.find((branch) => !branch.some(isWrongKind));
    if (meant) return explainIssues(meant, path);
    return { path, text: `expected ${[...new Set(kindsOf(issue))].join(', or ')}.` };
  });
}
