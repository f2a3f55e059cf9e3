import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { percent } from '../../core/figures.ts';
import { evaluate } from '../../eval/evaluate.ts';
import { keepResults, reportPath } from '../../eval/keep-results.ts';
import { junit } from '../../eval/report/junit.ts';
import type { Evaluation } from '../../eval/summarise.ts';
import { variantsOf } from '../../runtime/variant.ts';
import { writeAtomically } from '../../util/files.ts';
import { isSameFile } from '../../util/paths.ts';
import { share } from '../arguments.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { printJson } from '../output.ts';
import { addSuiteFlags, openBench, printEvaluation, showTrial } from '../suite-command.ts';
import type { Terminal } from '../terminal.ts';

function exitCodeFor({ variants, results }: Evaluation, minSuccess: number, terminal: Terminal): number {
  if (results.every(({ error }) => error === 'setup')) return EXIT.badInput;
  const short = variants.filter(({ success }) => success < minSuccess);
  for (const { name, success } of short) {
    const whose = variants.length > 1 ? ` of ${name}` : '';
    terminal.line(`errand: the success${whose}, ${percent(success)}, is under ${percent(minSuccess)}.`, 'red');
  }
  return short.length > 0 || variants.some(({ passed, failed }) => passed + failed === 0) ? EXIT.failed : EXIT.done;
}

async function run(file: string, command: Command, context: Context): Promise<void> {
  const { terminal, signal } = context;
  const { places } = context.resources.environment;
  const flags = command.opts();
  const clash = ['report', 'results', 'junit'].find((flag) => flags[flag] && isSameFile(flags[flag], file));
  if (clash) throw new ErrandError('input', `--${clash} would replace ${file}. Give another file.`);
  const bench = await openBench(file, command, context);
  const variants = variantsOf(flags.compare ?? [], places);
  const evaluated = await evaluate(bench, variants, {
    reuse: flags.rerunFailed ? 'failed' : flags.restart ? 'nothing' : 'resume',
    significance: flags.significance,
    onTrial: (trial) => showTrial(terminal, trial, bench, variants.length > 1),
  }).catch((error) => {
    if (signal.aborted) terminal.line('Interrupted. The same command goes on from here.');
    throw error;
  });

  // The evaluation's own folder comes first, so that a bad path in a flag loses nothing.
  const { evaluation, folder } = evaluated;
  const report = resolve(flags.report ?? reportPath(folder));
  const { result, json, html } = keepResults(places.home, evaluated, report);
  if (flags.json) printJson(result);
  else printEvaluation(evaluation);
  if (flags.report) writeAtomically(report, html);
  if (flags.results) writeAtomically(flags.results, json);
  if (flags.junit) writeAtomically(flags.junit, junit(evaluation));
  terminal.notice(`Report: ${report}`);
  process.exitCode = exitCodeFor(evaluation, flags.minSuccess ?? 0, terminal);
}

export function define(command: Command): void {
  command
    .option('--compare <VARIANT...>', 'prompt folders, profiles, models, strategies or SETTING=VALUE to compare')
    .option('--min-success <SHARE>', 'exit with 1 if success is under this, such as 0.9', share)
    .option('--rerun-failed', "keep the last evaluation's passes, and run the rest again")
    .addOption(new Option('--restart', 'do not go on from an interrupted evaluation').conflicts('rerunFailed'))
    .option('--report <FILE>', 'write the HTML report here')
    .option('--results <FILE>', 'write the JSON here')
    .option('--junit <FILE>', 'write JUnit XML here');
  addSuiteFlags(command).action((file: string) => withContext(command, (context) => run(file, command, context)));
}
