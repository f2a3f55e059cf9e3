import { type Command, InvalidArgumentError } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { dollars, percent, range, whole } from '../../core/figures.ts';
import { reportExperiment } from '../../eval/experiment-report.ts';
import { createExperiment, listExperiments, stopExperiment } from '../../eval/manage-experiments.ts';
import { sum } from '../../eval/statistics/estimates.ts';
import { printP } from '../../eval/statistics/verdict.ts';
import { type Experiment, readEnrolments, readExperiment } from '../../runs/experiments.ts';
import { withContext } from '../context.ts';
import { print, printJson, printTable } from '../output.ts';

const { home } = findPlaces(process.env);

function weightList(text: string): number[] {
  const weights = text.split(/[,:/]/).map((weight) => Number(weight.replace('%', '')));
  if (weights.every((weight) => weight > 0 && Number.isFinite(weight))) return weights;
  throw new InvalidArgumentError('Give a number above 0 for each variant, such as 90,10.');
}

function splitOf({ variants }: Experiment): string {
  const total = sum(variants.map(({ weight }) => weight));
  return variants.map(({ name, weight }) => `${name} ${percent(weight / total)}`).join(', ');
}

const create = (name: string, written: string[], { weights }: { weights?: number[] }, command: Command) =>
  withContext(command, async ({ resources }) => {
    const experiment = await createExperiment(resources, name, written, weights);
    print(
      `Created ${name}: ${splitOf(experiment)}.\nTake part with: errand run TASK --experiment ${name} --subject ID`,
    );
  });

function list({ json }: { json?: boolean }): void {
  const experiments = listExperiments(home).map((one) => ({
    ...one,
    status: one.stopped ? 'stopped' : 'running',
    runs: readEnrolments(home, one.name).length,
  }));
  const rows = experiments.map((one) => [one.name, one.status, whole(one.runs), splitOf(one)]);
  if (json) printJson(experiments);
  else if (rows.length === 0) print('No experiments yet. Try: errand experiments create NAME current ./my-prompts');
  else printTable([['EXPERIMENT', 'STATUS', 'RUNS', 'VARIANTS'], ...rows]);
}

function report(name: string, { json }: { json?: boolean }): void {
  const found = reportExperiment(home, readExperiment(home, name));
  if (json) {
    printJson(found);
    return;
  }
  printTable([
    ['VARIANT', 'RATED GOOD', '95% INTERVAL', 'SUBJECTS', 'RATED', 'RUNS', 'DONE', 'ERRORS', 'STEPS', 'TOKENS', 'COST'],
    ...found.variants.map((arm) => [
      arm.name,
      ...(arm.success === null ? ['-', '-'] : [percent(arm.success), range(arm.interval)]),
      ...[arm.subjects, arm.ratedSubjects, arm.runs, arm.done, arm.errors].map(whole),
      arm.steps.toFixed(1),
      whole(arm.tokens),
      dollars(arm.cost),
    ]),
  ]);
  const metrics = found.metrics.map(({ metric, variant, mean, subjects, adjustedP }) => [
    metric,
    variant,
    mean?.toLocaleString('en', { maximumSignificantDigits: 4 }) ?? '-',
    whole(subjects),
    adjustedP === null ? '' : printP(adjustedP),
  ]);
  if (metrics.length > 0) {
    print('');
    printTable([['METRIC', 'VARIANT', 'MEAN', 'SUBJECTS', 'AGAINST THE FIRST'], ...metrics]);
  }
  print(['', ...found.caveats, found.verdict].join('\n'));
  if (found.winner && !found.stopped) print('It is still running: to stop at the first good report favours chance.');
}

function stop(name: string, { keep }: { keep?: string }): void {
  print(`Stopped ${name}. Runs that name it now get ${stopExperiment(home, name, keep)}, and are not counted.`);
}

export function define(command: Command): void {
  command
    .command('create')
    .description('start an experiment')
    .argument('<name>')
    .argument('<variants...>', 'prompt folders, profiles, models, strategies or SETTING=VALUE; the control first')
    .option('--weights <N,N>', "each variant's share of the subjects (default: equal)", weightList)
    .action(create);
  command.command('list').description('list experiments, newest first').option('--json', 'print JSON').action(list);
  command
    .command('report <name>')
    .description('say which variant does better')
    .option('--json', 'print JSON')
    .action(report);
  command
    .command('stop <name>')
    .description('end an experiment; its results are kept')
    .option('--keep <VARIANT>', 'what later runs get (default: the first)')
    .action(stop);
}
