import { Argument, type Command, InvalidArgumentError } from 'commander';
import ms from 'ms';
import { dollars, percent, whole } from '../../core/figures.ts';
import { runStats } from '../../runs/run-stats.ts';
import { rateRun } from '../../runtime/rate-run.ts';
import { pairs } from '../arguments.ts';
import { print, printJson, printTable } from '../output.ts';

const HEADINGS = { promptVersion: 'PROMPT VERSION', model: 'MODEL', site: 'SITE' };

function time(text: string): Date {
  const isAge = /^\d{1,9}[hd]$/.test(text);
  const since = new Date(isAge ? Date.now() - ms(text as ms.StringValue) : text);
  if ((isAge || /^\d{4}-\d\d-\d\d/.test(text)) && !Number.isNaN(since.getTime())) return since;
  throw new InvalidArgumentError('Give an age such as 12h or 7d, or a date such as 2026-03-01.');
}

function printStats(home: string, { json, since }: { json?: boolean; since?: Date }): void {
  const stats = runStats(home, since);
  if (json) {
    printJson(Object.fromEntries(stats));
    return;
  }
  for (const [dimension, groups] of stats) {
    if (groups.length === 0) {
      print('No runs to count.');
      return;
    }
    const rows = groups.map(({ name, label, runs, success, verified, cost, unpriced, errors }) => {
      const spent = cost !== null && unpriced > 0 ? `over ${dollars(cost)}` : dollars(cost);
      const commonest = errors.map((one) => `${one.error} (${one.runs})`).join(', ');
      return [label ? `${label} (${name})` : name, whole(runs), percent(success), whole(verified), spent, commonest];
    });
    printTable([[HEADINGS[dimension], 'RUNS', 'SUCCESS', 'VERIFIED', 'COST', 'COMMONEST ERRORS'], ...rows]);
    print('');
  }
  print("A run is verified by a rating or a suite's checks. For the rest, success is the agent's own word.");
}

/** `errand runs rate` and `errand runs stats`. */
export function defineOutcomes(command: Command, home: string): void {
  command
    .command('rate')
    .description('say how a run turned out, for experiments and statistics')
    .argument('<run>', 'its id, the start or end of it, or "last"')
    .addArgument(new Argument('[rating]').choices(['good', 'bad']))
    .option('--metric <NAME=NUMBER>', 'store a figure of your own', pairs)
    .action((run: string, rating, { metric = {} }) => {
      const numbers = Object.entries<string>(metric).map(([name, text]) => [name, Number(text.trim() || Number.NaN)]);
      print(`Stored for ${rateRun(run, { rating, metrics: Object.fromEntries(numbers) }, { home })}.`);
    });
  command
    .command('stats')
    .description('success, cost and the commonest errors, by prompt version, model and site')
    .option('--since <WHEN>', 'count only runs since an age such as 7d, or a date', time)
    .option('--json', 'print JSON')
    .action((flags) => printStats(home, flags));
}
