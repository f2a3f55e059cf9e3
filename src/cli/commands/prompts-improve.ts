import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { ErrandError } from '../../core/errors.ts';
import { improve, PROPOSED } from '../../eval/improve/improve.ts';
import { htmlReport } from '../../eval/report/html-report.ts';
import { evaluationFolder } from '../../eval/trial-log.ts';
import { newRunId } from '../../runs/journal.ts';
import { writeAtomically } from '../../util/files.ts';
import { isFolder } from '../../util/paths.ts';
import { countUpTo } from '../arguments.ts';
import { type Context, withContext } from '../context.ts';
import { EXIT } from '../exit.ts';
import { print, printJson } from '../output.ts';
import { addSuiteFlags, openBench, printEvaluation, showTrial } from '../suite-command.ts';

const MAX_ROUNDS = 20;

async function run(file: string, command: Command, context: Context): Promise<void> {
  const { terminal } = context;
  const { home } = context.resources.environment.places;
  const { to, rounds, significance, json } = command.opts();
  const target = resolve(to);
  if (existsSync(target) && (!isFolder(target) || readdirSync(target).length > 0)) {
    throw new ErrandError('input', `${target} is there already. Move it, or name another folder with --to.`);
  }
  const bench = await openBench(file, command, context);
  const folder = join(evaluationFolder(home, bench.suite, [PROPOSED]), newRunId());
  const { tried, dead, best } = await improve(bench, {
    rounds,
    significance,
    folder,
    onTrial: (trial) => showTrial(terminal, trial, bench, true),
  });

  const offered = best?.heldOut.winner === PROPOSED;
  const report = best && join(offered ? target : folder, 'report.html');
  const prompts = offered ? join(target, 'prompts') : null;
  if (best && report) writeAtomically(report, htmlReport(best.heldOut, best.readyVariants, home));
  if (best && prompts) cpSync(best.folder, prompts, { recursive: true });
  const verdict = offered
    ? `Offered: ${best.reason}\nUse it with --prompts ${prompts}`
    : `Nothing is offered: ${dead ?? `the best proposal (${best?.folder}) did not win on the held-out half.`}`;
  if (json) printJson({ offered, prompts, report: report ?? null, verdict, tried, heldOut: best?.heldOut ?? null });
  else {
    if (best) printEvaluation(best.heldOut);
    print(verdict);
  }
  if (report) terminal.notice(`Report: ${report}`);
  process.exitCode = offered ? EXIT.done : EXIT.failed;
}

export function define(command: Command): void {
  command
    .option('--to <DIR>', 'a new folder for the overrides and their report', 'improved')
    .option('--rounds <N>', 'how many proposals to try', countUpTo(MAX_ROUNDS), 3);
  addSuiteFlags(command).action((file: string) => withContext(command, (context) => run(file, command, context)));
}
