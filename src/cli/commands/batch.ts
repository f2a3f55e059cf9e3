import { resolve } from 'node:path';
import type { Command } from 'commander';
import { checkSetup } from '../../batch/check-setup.ts';
import { Results } from '../../batch/results/results.ts';
import type { Entry } from '../../batch/results/row-log.ts';
import { rowsAtOnce } from '../../batch/rows-at-once.ts';
import { runHere } from '../../batch/run-here.ts';
import { readSheet, type Work } from '../../batch/work.ts';
import { ErrandError } from '../../core/errors.ts';
import type { SettingOptions } from '../../runtime/options.ts';
import { CATALOG } from '../../runtime/settings.ts';
import { readScript } from '../../scripts/script/script.ts';
import { isSameFile } from '../../util/paths.ts';
import { pairs } from '../arguments.ts';
import { concurrencyOption, encodingName, numberFrom, rowNumbers } from '../batch-flags.ts';
import { BatchReport, printRows } from '../batch-report.ts';
import { type Context, withContext } from '../context.ts';
import { addSettingFlags, settingsFromFlags } from '../setting-flags.ts';
import { keepHeapSteady } from '../steady-heap.ts';

const PER_MINUTE = numberFrom(0.01, 1e6);

function signInScript(path: string, url: string | undefined): string {
  const script = readScript(path);
  if (/^(?!.*\{\{)./.test(script.url ?? url ?? '')) return script.source;
  throw new ErrandError('input', `${path} needs an address of its own. Start it with "# url: …".`);
}

function workOf(command: Command, { setup, terminal }: Context): Work {
  const { task, script: path, heal, surface: given, signIn: signInPath } = command.opts();
  const { url, surface } = setup.settings;
  if (Boolean(task) === Boolean(path)) {
    throw new ErrandError('input', 'Give either --task "… {{ column }} …" or --script FILE.');
  }
  const signIn = signInPath && signInScript(signInPath, url);
  if (task) return { task, signIn, url, surface, heal };
  const script = readScript(path);
  if (heal && !script.task) terminal.notice(`${path} cannot be healed, as it does not start with "# task: …".`);
  return {
    script: script.source,
    scriptPath: resolve(path),
    signIn,
    url,
    surface: given ?? script.surface ?? surface,
    heal: heal && Boolean(script.task),
  };
}

async function batch(path: string, command: Command, context: Context): Promise<void> {
  const { errand, resources, setup, terminal, signal } = context;
  const { out, set = {}, sheet: sheetName, encoding, rate, modelRate, budget, queue, ...flags } = command.opts();
  const work = workOf(command, context);
  const sheet = await readSheet(work, { path, sheet: sheetName, encoding, set }, terminal);
  await checkSetup(resources, setup, work);
  if (flags.dryRun) return printRows(work, sheet, flags.json);
  if (!out) throw new ErrandError('input', 'Give --out FILE for the results, or --dry-run.');
  if (isSameFile(out, path)) throw new ErrandError('input', `--out would replace ${path}. Give another file.`);
  const concurrency = rowsAtOnce(
    flags.concurrency,
    { ...setup.settings, surface: work.surface },
    work.task !== undefined,
  );

  const report = new BatchReport(terminal, sheet.rows.length);
  const { fresh, retry, resend } = flags;
  const { home } = setup.environment.places;
  const onResult = (entry: Entry) => report.add(entry);
  const results = await Results.open(work, sheet, { out, home, fresh, retry, resend, onResult, reporter: terminal });
  let stoppedBy: string | undefined;
  try {
    if (results.rowLog.queued && !queue) {
      throw new ErrandError('input', `Workers may have rows of ${out}. Give the same --queue again, or --fresh.`);
    }
    const batch = { work, limits: { rate, modelRate, budget }, results, rows: results.begin(), signal };
    report.begin(batch.rows.length);
    stoppedBy = queue
      ? await (await import('../../batch/fleet/run-on-fleet.ts')).runOnFleet(
          queue,
          batch,
          setup,
          settingsFromFlags(command),
        )
      : await runHere(errand, batch, concurrency, { home, as: setup.settings.as });
  } finally {
    await results.close();
  }
  report.end(results.current(), {
    out,
    hidden: sheet.hidden,
    stoppedBy,
    interrupted: signal.aborted,
    json: flags.json,
  });
}

export function define(command: Command): void {
  keepHeapSteady();
  command
    .argument('<rows>', 'a CSV, .xlsx, JSON or Markdown file')
    .option('--task <TEXT>', "what to do for each row; {{ column }} stands for the row's value, here and in --url")
    .option('--script <FILE>', 'replay this for each row, with columns as its parameters')
    .option('--no-heal', 'fail a row that the script does not fit, and call no model')
    .option('--out <FILE>', 'write the results to this .csv, .xlsx, .jsonl or .json file')
    .option('--set <NAME=VALUE>', 'a value for every row', pairs)
    .option('--sheet <NAME>', "the workbook's sheet (default: the first that has the columns)")
    .option('--encoding <NAME>', "the rows' encoding, such as windows-1251 (default: detected)", encodingName)
    .addOption(concurrencyOption().conflicts('queue'))
    .option('--rate <N>', 'begin at most this many rows a minute', PER_MINUTE)
    .option('--model-rate <N>', 'make at most this many model calls a minute', PER_MINUTE)
    .option('--budget <USD>', 'stop once all rows together have cost this much', numberFrom(0.0001, 1e6))
    .option('--queue <URL>', 'have workers do the rows, through this PostgreSQL database')
    .option('--sign-in <SCRIPT>', 'sign in for all rows with this script, and again whenever they are signed out')
    .option('--retry', 'start the rows anew that ended other than done, unless they may have taken effect')
    .option('--resend <ROWS>', 'start these rows anew though they may have taken effect, such as 3,17', rowNumbers)
    .option('--fresh', 'forget earlier results, and do every row')
    .option('--dry-run', 'print what each row would do, and run nothing')
    .option('--json', 'print the summary as one JSON object');
  const keys = [...CATALOG.schemas.keys()].filter((key) => !['out', 'session', 'saveAs'].includes(key));
  addSettingFlags(command, ...(keys as (keyof SettingOptions)[])).action((path: string) =>
    withContext(command, (context) => batch(path, command, context)),
  );
}
