import { dollars, percent, range, whole } from '../../core/figures.ts';
import { addUsage, NO_USAGE } from '../../core/model.ts';
import { sum } from '../statistics/estimates.ts';
import type { Evaluation } from '../summarise.ts';
import { tokensOf } from '../trial.ts';

/** The variants' figures as a table, headings first. */
export const figuresOf = ({ variants }: Evaluation): string[][] => [
  ['Variant', 'Success', '95% interval', 'Passed', 'Failed', 'Errors', 'Steps', 'Tokens', 'Cost', 'Time'],
  ...variants.map(({ name, success, interval, passed, failed, errors, steps, tokens, cost, seconds }) => [
    name,
    percent(success),
    range(interval),
    ...[passed, failed, errors].map(whole),
    steps.toFixed(1),
    whole(tokens),
    dollars(cost),
    `${seconds.toFixed(1)} s`,
  ]),
];

export function spendingOf({ variants }: Evaluation): string {
  const spent = variants.map((variant) => variant.spent).reduce(addUsage, NO_USAGE);
  const cached = sum(variants.map(({ cachedReplies }) => cachedReplies));
  const cost = spent.cost ? `, ${dollars(spent.cost)}` : '';
  const saved = cached > 0 ? `; replies from the cache: ${whole(cached)}` : '';
  return `Steps, tokens, cost and time are means for a run. Really spent: ${whole(tokensOf(spent))} tokens${cost}${saved}.`;
}
