import { useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { counted, figure } from '../../shared/format.ts';
import { eventsOf, type RunView } from '../../shared/run-view.ts';
import { useAction } from '../../shared/use-action.ts';
import { type Column, Table } from '../parts/table.tsx';
import { addressOf, SaveButton, SaveTable } from '../parts/take-away.tsx';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';

const PAGE = 100;

/** What a browser shows and cannot run. A page or a drawing could run as the studio, so those are only saved. */
const SHOWN_AS: [RegExp, string][] = [
  [/\.pdf$/i, 'application/pdf'],
  [/\.png$/i, 'image/png'],
  [/\.jpe?g$/i, 'image/jpeg'],
  [/\.gif$/i, 'image/gif'],
  [/\.webp$/i, 'image/webp'],
  [/\.(txt|csv|tsv|jsonl?|md|log)$/i, 'text/plain; charset=utf-8'],
];

function Download({ run, index, name }: { run: string; index: number; name: string }) {
  const { error, attempt } = useAction();
  const load = () => api.open('GET /runs/:run/downloads/:index', { run, index });
  const [, type] = SHOWN_AS.find(([ending]) => ending.test(name)) ?? [];
  const show = async () => open(addressOf(new Blob([await (await load()).blob()], { type })), '_blank', 'noopener');
  return (
    <li class="row">
      <span class="grow path">{name}</span>
      {type && (
        <button type="button" aria-label={`Open ${name}`} onClick={() => attempt(show)}>
          Open
        </button>
      )}
      <SaveButton file={name} label={`Save ${name}`} load={load}>
        Save
      </SaveButton>
      <Notice>{error}</Notice>
    </li>
  );
}

/** The rows that a run has gathered so far, and the files that it downloaded. */
export function Results({ run, view: { steps, result, started } }: { run: string; view: RunView }) {
  const [limit, setLimit] = useState(PAGE);
  const gathered = steps.reduce((count, step) => count + eventsOf(step, 'collected').length, 0);
  const isWorthAsking = started && (gathered > 0 || result);
  const version = `${gathered} ${result?.status}`;
  const { data, error } = useLoad('GET /runs/:run/results', isWorthAsking ? { run, limit } : undefined, { version });
  if (!data) return <Notice>{error}</Notice>;
  const { rows, count, downloads, from } = data;
  const isPart = from === 'collected' && result?.status !== 'done';
  const columns = data.columns.map((name): Column<(typeof rows)[number]> => {
    const cellOf = (row: (typeof rows)[number]) => (Object.hasOwn(row, name) ? (row[name] ?? '') : '');
    const isFigure = rows.every((row) => cellOf(row) === '' || typeof cellOf(row) === 'number');
    return [name, (row) => String(cellOf(row)), isFigure ? 'figure' : 'cell'];
  });
  return (
    <>
      {count > 0 && (
        <section class="stack tight results" aria-label="Result">
          <div class="row">
            <h2 class="grow">
              {counted(count, 'row')} {isPart && <small>{result ? 'until the run ended' : 'so far'}</small>}
            </h2>
            <SaveTable name={run} load={(format) => api.open('GET /runs/:run/rows/:format', { run, format })} />
          </div>
          <Table label="Rows" rows={rows} columns={columns} />
          {count > rows.length && (
            <button type="button" onClick={() => setLimit(limit * 5)}>
              Show more than the first {figure(rows.length)}
            </button>
          )}
        </section>
      )}
      {downloads.length > 0 && (
        <section class="stack tight results" aria-label="Downloads">
          <h2>Downloads</h2>
          <ul class="card stack tight">
            {downloads.map((name, index) => (
              <Download key={index} run={run} index={index} name={name} />
            ))}
          </ul>
        </section>
      )}
    </>
  );
}
