import type { Entry } from '../batch/results/row-log.ts';
import { fillAddress, fillText } from '../batch/template.ts';
import type { Sheet, Work } from '../batch/work.ts';
import { dollars, whole } from '../core/figures.ts';
import { addUsage, NO_USAGE } from '../core/model.ts';
import { plural, shorten } from '../util/text.ts';
import { EXIT } from './exit.ts';
import { print, printJson } from './output.ts';
import type { Terminal } from './terminal.ts';

const STATUSES = { done: 'done', failed: 'failed', stopped: 'stopped', needs_user: 'waiting for you' };

/** What each row would do. */
export function printRows({ task, url }: Work, { rows }: Sheet, json: boolean): void {
  const planned = rows.map(({ number: row, inputs, fault }) =>
    fault
      ? { row, fault }
      : { row, task: task && fillText(task, inputs), url: url && fillAddress(url, inputs), inputs },
  );
  if (json) printJson(planned);
  for (const { row, fault, task, inputs, url } of json ? [] : planned) {
    print(
      `Row ${row}${fault ? ' cannot run' : ''}: ${fault ?? task ?? JSON.stringify(inputs)}${url ? ` (at ${url})` : ''}`,
    );
  }
  if (rows.some(({ fault }) => fault)) process.exitCode = EXIT.failed;
}

interface Ending {
  out: string;
  hidden: number;
  stoppedBy: string | undefined;
  interrupted: boolean;
  json: boolean;
}

/** A batch's progress bar, the rows that went wrong, and its summary. */
export class BatchReport {
  private readonly terminal: Terminal;
  private readonly total: number;
  private added = 0;
  private skipped: number | undefined;
  private readonly mended = new Set<string>();

  constructor(terminal: Terminal, total: number) {
    this.terminal = terminal;
    this.total = total;
  }

  begin(left: number): void {
    this.skipped = this.total - left - this.added;
    if (this.skipped > 0) this.terminal.notice(`Skipping ${plural(this.skipped, 'row')} that finished earlier.`);
    if (left > 0) this.showProgress();
  }

  add({ row, result: { status, answer, mended } }: Entry): void {
    this.added++;
    if (status !== 'done')
      this.terminal.line(`Row ${row} ${STATUSES[status]}: ${shorten(answer.replace(/\s+/g, ' '), 300)}`, 'red');
    if (mended && !this.mended.has(mended)) this.terminal.notice(`Row ${row} mended the script: ${mended}`);
    if (mended) this.mended.add(mended);
    this.showProgress();
  }

  end(entries: Iterable<Entry>, { out, hidden, stoppedBy, interrupted, json }: Ending): void {
    const { terminal, total, skipped } = this;
    const counts = { done: 0, failed: 0, stopped: 0, needs_user: 0 };
    const count = (status: string) => counts[status as keyof typeof counts];
    const unsure: number[] = [];
    let [usage, left] = [NO_USAGE, total];
    for (const { row, result } of entries) {
      counts[result.status]++;
      left--;
      usage = addUsage(usage, result.usage);
      if (result.mayHaveActed) unsure.push(row);
    }
    terminal.status();
    if (unsure.length > 0) {
      const advice = 'Check on the site, and name any that did not with --resend.';
      const rows = `${plural(unsure.length, 'row')} (${shorten(unsure.join(', '), 200)})`;
      terminal.line(`${rows} may have taken effect, which --retry leaves alone. ${advice}`, 'yellow');
    }
    if (left > 0) terminal.line(stoppedBy ? `errand: ${stoppedBy}` : 'Run this again to go on.', 'yellow');
    if (json) printJson({ rows: total, ...counts, mayHaveActed: unsure, left, skipped, hidden, usage, out });
    else {
      const parts = Object.entries(STATUSES).map(([status, label]) => [count(status), label] as const);
      const told = [...parts, [left, 'left'] as const].filter(([amount, label]) => amount > 0 || label === 'done');
      const spending = `${plural(usage.inputTokens + usage.outputTokens, 'token')}, cost ${dollars(usage.cost)}`;
      const tally = told.map(([amount, label]) => `${whole(amount)} ${label}`).join(', ');
      print(
        `${plural(total, 'row')}: ${tally}${hidden > 0 ? `; ${whole(hidden)} more hidden` : ''}. ${spending}. Results: ${out}`,
      );
    }
    if (interrupted && left > 0) process.exitCode = EXIT.interrupted;
    else if (count('done') + count('needs_user') < total) process.exitCode = EXIT.failed;
    else process.exitCode = count('needs_user') > 0 ? EXIT.needsUser : EXIT.done;
  }

  private showProgress(): void {
    if (this.skipped !== undefined) this.terminal.progress('Rows', this.skipped + this.added, this.total);
  }
}
