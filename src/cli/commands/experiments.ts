import { type Command, InvalidArgumentError } from 'commander';
import { findPlaces } from '../../config/places.ts';
import { storeName } from '../../config/run-settings.ts';
import { SETTING_SCHEMAS } from '../../config/settings.ts';
import { parseVariant, type Variant } from '../../config/variant.ts';
import { ErrandError } from '../../core/errors.ts';
import { dollars, percent, range, whole } from '../../core/figures.ts';
import { settingInfo } from '../../core/setting.ts';
import { reportExperiment } from '../../eval/experiment-report.ts';
import { sum } from '../../eval/statistics/estimates.ts';
import { printP } from '../../eval/statistics/verdict.ts';
import {
  type Experiment,
  experimentNames,
  readEnrolments,
  readExperiment,
  saveExperiment,
} from '../../runs/experiments.ts';
import { openPrompts } from '../../wiring/open-prompts.ts';
import { withContext } from '../context.ts';
import { print, printJson, printTable } from '../output.ts';

const { home } = findPlaces(process.env);

function refuse(fault: string): never {
  throw new ErrandError('input', fault);
}

function weightList(text: string): number[] {
  const weights = text.split(/[,:/]/).map((weight) => Number(weight.replace('%', '')));
  if (weights.every((weight) => weight > 0 && Number.isFinite(weight))) return weights;
  throw new InvalidArgumentError('Give a number above 0 for each variant, such as 90,10.');
}

function splitOf({ variants }: Experiment): string {
  const total = sum(variants.map(({ weight }) => weight));
  return variants.map(({ name, weight }) => `${name} ${percent(weight / total)}`).join(', ');
}

function refuseSecrets({ settings }: Variant): void {
  const secret = [...SETTING_SCHEMAS].find(([key, schema]) => key in settings && settingInfo(schema).secret);
  if (secret) refuse(`A variant is stored and shown, so it cannot set ${secret[0]}. Give that to each run.`);
}

const create = (name: string, written: string[], { weights }: { weights?: number[] }, command: Command) =>
  withContext(command, async ({ resources }) => {
    if (!storeName.safeParse(name).success) refuse(`"${name}" is no name. Use up to 64 letters, digits and _ . @ -`);
    const twin = experimentNames(home).find((other) => other.toLowerCase() === name.toLowerCase());
    if (twin) refuse(`There is an experiment "${twin}" already. Choose another name.`);
    if (weights && weights.length !== written.length)
      refuse(`--weights needs ${written.length} numbers, one a variant.`);
    const [first, ...others] = written.map((variant, index) => ({
      ...parseVariant(variant, resources.around.places),
      weight: weights?.[index] ?? 1,
    }));
    if (!first || others.length === 0 || new Set(written).size < written.length) {
      refuse('Name two or more different variants. "current" is things as they are.');
    }
    const experiment: Experiment = { name, created: new Date().toISOString(), variants: [first, ...others] };
    for (const variant of experiment.variants) {
      refuseSecrets(variant);
      await openPrompts(resources, resources.configure(variant.settings));
    }
    saveExperiment(home, experiment);
    print(
      `Created ${name}: ${splitOf(experiment)}.\nTake part with: errand run TASK --experiment ${name} --subject ID`,
    );
  });

function list({ json }: { json?: boolean }): void {
  const experiments = experimentNames(home)
    .map((name) => readExperiment(home, name))
    .sort((a, b) => b.created.localeCompare(a.created))
    .map((one) => ({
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
  print(`\n${found.verdict}`);
  if (found.winner && !found.stopped) print('It is still running: to stop at the first good report favours chance.');
}

function stop(name: string, { keep }: { keep?: string }): void {
  const experiment = readExperiment(home, name);
  const names = experiment.variants.map((variant) => variant.name);
  if (keep !== undefined && !names.includes(keep))
    refuse(`${name} has no variant "${keep}". It has: ${names.join(', ')}.`);
  const { stopped = new Date().toISOString(), kept = names[0] } = experiment;
  saveExperiment(home, { ...experiment, stopped, kept: keep ?? kept });
  print(`Stopped ${name}. Runs that name it now get ${keep ?? kept}, and are not counted.`);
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
