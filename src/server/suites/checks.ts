import { z } from 'zod';
import type { Expectations, Matcher } from '../../eval/suite/schema.ts';

const TEXTS = ['answer', 'screen', 'url'] as const;

/** One condition of a task, as a form shows it. */
export const check = z.object({
  on: z.enum([...TEXTS, 'judge', 'status', 'maxSteps']),
  how: z.enum(['contains', 'not', 'equals', 'matches']).default('contains').describe('for answer, screen and url'),
  value: z.string().trim().max(10_000),
});

export type Check = z.output<typeof check>;

/** The fields of `expect` that a form has. Any other stays as it is. */
export const CHECKED_FIELDS = check.shape.on.options;

const isText = (on: Check['on']): on is (typeof TEXTS)[number] => (TEXTS as readonly string[]).includes(on);

export function checksOf(expect: Expectations = {}): Check[] {
  return CHECKED_FIELDS.flatMap((on) =>
    [expect[on] ?? []].flat().flatMap((matcher) =>
      Object.entries(typeof matcher === 'object' ? matcher : { contains: matcher }).map(([how, value]) => ({
        on,
        how: how as Check['how'],
        value: String(value),
      })),
    ),
  );
}

/** What one field of `expect` holds for these checks. Several where only one may be are left for the suite's check. */
export function fieldOf(checks: Check[], on: Check['on']): Matcher | Matcher[] | undefined {
  const values = checks
    .filter((one) => one.on === on)
    .map(({ how, value }): Matcher => {
      if (isText(on)) return how === 'contains' ? value : { [how]: value };
      return on === 'maxSteps' ? Number(value) : value;
    });
  return values.length > 1 ? values : values[0];
}
