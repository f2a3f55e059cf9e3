import { appendFileSync } from 'node:fs';
import { extname } from 'node:path';
import { ErrandError, explainFileError } from '../../core/errors.ts';
import { writeAtomically } from '../../core/files.ts';
import { printCsvRow } from '../../core/print-csv.ts';
import type { Entry } from './ledger.ts';
import { printXlsx } from './print-xlsx.ts';
import { ResultTable } from './result-table.ts';

/** A file that cannot be added to is written whole, at most a twentieth of the time. */
const REST_TO_WORK = 20;

const recordOf = ({ row, input, result }: Entry) => ({ row, input, ...result });

/** Shows results as they come, in the format that its name ends in. */
export class OutFile {
  private readonly path: string;
  private readonly format: string;
  private readonly table: ResultTable;
  private readonly entries: () => Entry[];
  private restsUntil = 0;

  constructor(path: string, columns: string[], entries: () => Entry[]) {
    this.path = path;
    this.format = extname(path).toLowerCase();
    if (!['.csv', '.xlsx', '.jsonl', '.json'].includes(this.format)) {
      const advice = 'End its name in .csv, .xlsx, .jsonl or .json.';
      throw new ErrandError('input', `--out cannot tell the format of ${path}. ${advice}`);
    }
    this.table = new ResultTable(columns);
    this.entries = entries;
  }

  add(entry: Entry): void {
    if (this.format === '.jsonl') this.append(JSON.stringify(recordOf(entry)));
    else if (this.format !== '.csv') {
      if (performance.now() >= this.restsUntil) this.rewrite();
    } else if (this.table.widen(entry)) this.rewrite();
    else this.append(printCsvRow(this.table.cells(entry)));
  }

  /** Writes every result, in the order of the input. */
  rewrite(): void {
    const began = performance.now();
    writeAtomically(this.path, this.print(this.entries()));
    this.restsUntil = began + (performance.now() - began) * REST_TO_WORK;
  }

  private print(entries: Entry[]): string | Uint8Array {
    const { table, format } = this;
    if (format === '.json') return `${JSON.stringify(entries.map(recordOf), null, 2)}\n`;
    if (format === '.jsonl') return entries.map((entry) => `${JSON.stringify(recordOf(entry))}\n`).join('');
    for (const entry of entries) table.widen(entry);
    const rows = [table.header(), ...entries.map((entry) => table.cells(entry))];
    return format === '.xlsx' ? printXlsx(rows) : rows.map((cells) => `${printCsvRow(cells)}\n`).join('');
  }

  private append(line: string): void {
    try {
      appendFileSync(this.path, `${line}\n`);
    } catch (error) {
      throw explainFileError(error, this.path);
    }
  }
}
