import { Notice } from '../../shared/feedback.tsx';
import { counted, figure, price } from '../../shared/format.ts';
import { answerOf } from '../../shared/plain-words.ts';
import { type Column, Table } from '../parts/table.tsx';
import { SaveTable } from '../parts/take-away.tsx';
import { amend, linkTo, type Place } from '../place.ts';
import { api } from '../session.ts';
import { type Batch, ROW_STATUSES, type RowStatus } from './batch-status.tsx';

type Row = Batch['rows'][number];

const SHOWN_COLUMNS = 8;

interface Props {
  batch: Batch;
  query: Place['query'];
  /** Absent while no row can be started. */
  resend: ((row: number) => void) | undefined;
}

function Progress({ batch: { counts, total }, chosen }: { batch: Batch; chosen: string | undefined }) {
  const present = (Object.keys(ROW_STATUSES) as RowStatus[]).filter(
    (status) => counts[status] > 0 || status === chosen,
  );
  const ended = total - counts.left - counts.cut - counts.running - counts.waiting;
  return (
    <>
      <div
        class="progress"
        role="progressbar"
        aria-label="Rows that have ended"
        aria-valuemin={0}
        aria-valuemax={total}
        aria-valuenow={ended}
      >
        {present.map((status) => (
          <i key={status} class={ROW_STATUSES[status][1]} style={{ flexGrow: counts[status] }} />
        ))}
      </div>
      <fieldset class="row">
        <legend class="unseen">Show only these rows</legend>
        {present.map((status) => (
          <button
            key={status}
            type="button"
            class={`chip ${ROW_STATUSES[status][1]}`}
            aria-pressed={status === chosen}
            onClick={() => amend({ status: status === chosen ? undefined : status, page: undefined })}
          >
            {figure(counts[status])} {ROW_STATUSES[status][0].toLowerCase()}
          </button>
        ))}
      </fieldset>
    </>
  );
}

/** How far a batch has come, and a page of its rows, each of which leads to its run. */
export function BatchRows({ batch, query, resend }: Props) {
  const { id, file, total, counts, cost, hidden, more, rows, plan } = batch;
  const page = Number(query.page) || 0;
  const status = ({ status, run, number }: Row) => {
    const [label, tone] = ROW_STATUSES[status];
    return run ? (
      <a
        class={`badge ${tone}`}
        href={linkTo('history', { run })}
        aria-label={`${label}: open the run of row ${number}`}
      >
        {label}
      </a>
    ) : (
      <span class={`badge ${tone}`}>{label}</span>
    );
  };
  const result = (row: Row) => (
    <>
      {answerOf(row)}{' '}
      {row.status === 'unsure' && resend && (
        <button type="button" class="link" onClick={() => resend(row.number)}>
          Run row {row.number} again
        </button>
      )}
    </>
  );
  const columns: Column<Row>[] = [
    ['Row', ({ number }) => number, 'figure'],
    ['Status', status],
    ...batch.columns.slice(0, SHOWN_COLUMNS).map((name, at): Column<Row> => [name, ({ values }) => values[at], 'cell']),
    ['Answer', result, 'main wide'],
  ];
  const turn = (by: number, label: string, can: boolean) => (
    <button type="button" disabled={!can} onClick={() => amend({ page: page + by || undefined })}>
      {label}
    </button>
  );
  return (
    <section class="stack" aria-label="Progress">
      <div class="row">
        <h2 class="grow" aria-live="polite">
          {plan ? `${figure(counts.done)} of ${counted(total, 'row')} done` : counted(total, 'row')}
          {cost > 0 && <small>{price(cost)}</small>}
        </h2>
        {plan && (
          <SaveTable
            name={`${file.replace(/\.\w+$/, '')}-results`}
            load={(format) => api.open('GET /batches/:id/results/:format', { id, format })}
          />
        )}
      </div>
      {plan && <Progress batch={batch} chosen={query.status} />}
      <Notice tone="warn">
        {counts.unsure > 0 &&
          `${counted(counts.unsure, 'row')} sent something and then did not finish. A retry leaves such rows alone. Check each on the site before you run it again.`}
      </Notice>
      {hidden > 0 && <small>The workbook hides {counted(hidden, 'more row')}, which will not be run.</small>}
      {!/^(utf-8|ascii|undefined)$/i.test(String(batch.encoding)) && (
        <small>Read as {batch.encoding}. If any letters look wrong, upload it again and name its encoding.</small>
      )}
      <Table label="Rows" rows={rows} columns={columns} />
      {(more || page > 0) && (
        <div class="row">
          {turn(-1, 'Earlier rows', page > 0)}
          {turn(1, 'Later rows', more)}
        </div>
      )}
    </section>
  );
}
