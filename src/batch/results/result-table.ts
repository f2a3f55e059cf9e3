import type { Row } from '../../core/events.ts';
import { isRecord } from '../../util/is-record.ts';
import { cellOf } from '../rows/table.ts';
import type { Entry } from './row-log.ts';

/** The fields beyond these share the column `more`, as JSON. */
const MAX_FIELDS = 100;

type Cell = Row[string];

const asCell = (value: unknown): Cell =>
  value === undefined || value === null ? null : typeof value === 'object' ? JSON.stringify(value) : (value as Cell);

/** A column each, where any row has one. */
const fieldsOf = ({ result: { data, collected, downloads, old, mayHaveActed } }: Entry): Record<string, unknown> => ({
  ...(mayHaveActed && { mayHaveActed }),
  ...(isRecord(data) && data),
  ...(collected && { collected: collected.rows }),
  ...(downloads && { downloads }),
  ...(old && { old }),
});

/** Lays results out for a spreadsheet: the input's columns, then the result's. */
export class ResultTable {
  private readonly inputs: Set<string>;
  private readonly fields = new Set<string>();
  private overflows = false;

  constructor(columns: string[]) {
    this.inputs = new Set(columns);
  }

  /** Makes room for an entry. True if that added a column. */
  widen(entry: Entry): boolean {
    const width = () => this.inputs.size + this.fields.size + Number(this.overflows);
    const before = width();
    for (const name of Object.keys(entry.input)) this.inputs.add(name);
    for (const name of Object.keys(fieldsOf(entry))) {
      if (this.fields.size < MAX_FIELDS) this.fields.add(name);
      this.overflows ||= !this.fields.has(name);
    }
    return width() > before;
  }

  header(): string[] {
    const names = new Set(this.inputs);
    for (let name of [
      'status',
      'answer',
      ...this.fields,
      ...(this.overflows ? ['more'] : []),
      'steps',
      'cost',
      'run',
    ]) {
      while (names.has(name)) name = `result_${name}`;
      names.add(name);
    }
    return [...names];
  }

  cells(entry: Entry): Cell[] {
    const { status, answer, steps, usage, run } = entry.result;
    const fields = new Map(Object.entries(fieldsOf(entry)));
    const more = [...fields].filter(([name]) => !this.fields.has(name));
    return [
      ...[...this.inputs].map((name) => cellOf(entry.input, name) ?? ''),
      status,
      answer,
      ...[...this.fields].map((name) => asCell(fields.get(name))),
      ...(this.overflows ? [more.length > 0 ? asCell(Object.fromEntries(more)) : null] : []),
      steps,
      usage.cost && Number(usage.cost.toFixed(6)),
      run,
    ];
  }
}
