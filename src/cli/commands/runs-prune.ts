import { type Command, InvalidArgumentError } from 'commander';
import ms from 'ms';
import { ErrandError } from '../../core/errors.ts';
import { pruneRuns } from '../../runs/prune-runs.ts';
import { plural } from '../../util/text.ts';
import { countUpTo } from '../arguments.ts';
import { print, printJson } from '../output.ts';

function ageInMs(text: string): number {
  // Only these units, as "3m" could be meant as months and would delete nearly everything.
  if (/^\d{0,9}\.?\d{1,9} ?(h(ours?)?|d(ays?)?|w(eeks?)?)$/i.test(text)) return ms(text as ms.StringValue);
  throw new InvalidArgumentError('Give hours, days or weeks, such as 12h, 30d or 2w.');
}

export function definePrune(command: Command, home: string): void {
  command
    .command('prune')
    .description('remove old runs, with their screenshots')
    .option('--older-than <AGE>', 'only those last written this long ago, such as 12h, 30d or 2w', ageInMs)
    .option('--keep <N>', 'leave the newest N', countUpTo(1e9))
    .option('--unfinished', 'also those that could be resumed')
    .option('--dry-run', 'say what would go, and remove nothing')
    .option('--json', 'print the result as one JSON object')
    .action(({ olderThan, keep, unfinished, dryRun, json }) => {
      if (olderThan === undefined && keep === undefined) {
        throw new ErrandError('input', 'Say which runs to remove, with --older-than 30d or --keep 100.');
      }
      const pruned = pruneRuns(home, { olderThanMs: olderThan, keep, unfinished, dryRun });
      if (json) return printJson(pruned);
      const { removed, bytes, spared } = pruned;
      print(`${dryRun ? 'Would remove' : 'Removed'} ${plural(removed.length, 'run')}, ${(bytes / 1e6).toFixed(1)} MB.`);
      if (spared.running) print(`Left ${plural(spared.running, 'run')} under way.`);
      if (spared.experiment) print(`Left ${plural(spared.experiment, 'run')} that a live experiment counts.`);
      if (spared.unfinished)
        print(`Left ${plural(spared.unfinished, 'run')} that could be resumed; --unfinished removes them.`);
    });
}
