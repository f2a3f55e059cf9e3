import { join } from 'node:path';
import type { Command } from 'commander';
import { ErrandError } from '../core/errors.ts';
import type { Bench } from '../eval/ready-variant.ts';
import { figuresOf, spendingOf } from '../eval/report/figures.ts';
import { outcomeOf } from '../eval/report/run-views.ts';
import { USUAL_SIGNIFICANCE } from '../eval/statistics/verdict.ts';
import { loadSuite, type Task } from '../eval/suite/load-suite.ts';
import { MAX_CONCURRENCY, MAX_REPEATS } from '../eval/suite/schema.ts';
import type { Evaluation } from '../eval/summarise.ts';
import type { Trial } from '../eval/trial.ts';
import { didYouMean } from '../util/nearest.ts';
import { shorten } from '../util/text.ts';
import { countUpTo, pairs, significance } from './arguments.ts';
import type { Context } from './context.ts';
import { print, printTable } from './output.ts';
import { addSettingFlags, settingsFromFlags } from './setting-flags.ts';
import type { Terminal } from './terminal.ts';

/** The arguments of every command that runs a suite. */
export function addSuiteFlags(command: Command): Command {
  command
    .argument('<suite>', 'a YAML or JSON file, or a JavaScript module')
    .option('--var <NAME=VALUE>', "override one of the suite's variables", pairs)
    .option('--task <NAME>', 'run only this task; * stands for any text', (name, names: string[] = []) => [
      ...names,
      name,
    ])
    .option('--repeats <N>', 'run each task this often', countUpTo(MAX_REPEATS))
    .option('--concurrency <N>', 'runs at once (default: 4, or 1 for an embedded model)', countUpTo(MAX_CONCURRENCY))
    .option('--no-cache', 'ask the model even where it has answered the same request')
    .option(
      '--significance <P>',
      'the accepted chance of calling equal variants different',
      significance,
      USUAL_SIGNIFICANCE,
    )
    .option('--json', 'print the result as one JSON object');
  return addSettingFlags(command);
}

function chooseTasks(tasks: Task[], patterns: string[]): Task[] {
  const chosen = patterns.flatMap((pattern) => {
    const shape = new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replace(/\*+/g, '.*')}$`, 's');
    const found = tasks.filter(({ name }) => shape.test(name));
    if (found.length > 0) return found;
    const names = tasks.map(({ name }) => name);
    throw new ErrandError('input', `The suite has no task "${pattern}".${didYouMean(pattern, names)}`);
  });
  return tasks.filter((task) => chosen.includes(task));
}

export async function openBench(file: string, command: Command, { resources, signal }: Context): Promise<Bench> {
  const { var: vars = {}, task, repeats, concurrency, cache } = command.opts();
  const { home, cwd } = resources.environment.places;
  const suite = await loadSuite(file, vars, cwd);
  if (suite.reset && concurrency > 1) {
    throw new ErrandError(
      'input',
      'The suite has a "reset", which would undo the work of a run beside it. Leave out --concurrency.',
    );
  }
  return {
    suite: { ...suite, repeats: repeats ?? suite.repeats, tasks: task ? chooseTasks(suite.tasks, task) : suite.tasks },
    resources,
    flags: settingsFromFlags(command),
    signal,
    cache: cache ? join(home, 'evals', 'replies') : undefined,
    concurrency,
  };
}

export function showTrial(terminal: Terminal, trial: Trial, { suite }: Bench, withVariant: boolean): void {
  const { task, variant, repeat, outcome, reason } = trial;
  const name = [task, suite.repeats > 1 && `#${repeat}`, withVariant && `(${variant})`].filter(Boolean).join(' ');
  const why = reason ? `: ${shorten(reason.replace(/\s+/g, ' '), 300)}` : '';
  terminal.line(
    `${outcomeOf(trial)} ${name}${why}`,
    ({ passed: 'green', failed: 'red', error: 'yellow' } as const)[outcome],
  );
}

export function printEvaluation(evaluation: Evaluation): void {
  const [headings = [], ...rows] = figuresOf(evaluation);
  printTable([headings.map((heading) => heading.toUpperCase()), ...rows]);
  print([spendingOf(evaluation), ...evaluation.caveats, '', evaluation.verdict].join('\n'));
}
