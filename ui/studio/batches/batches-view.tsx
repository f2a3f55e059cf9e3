import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { counted, figure, when } from '../../shared/format.ts';
import { useAction } from '../../shared/use-action.ts';
import { Field } from '../parts/field.tsx';
import { FileChoice } from '../parts/file-choice.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo, type Place, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { BatchPage } from './batch-page.tsx';
import { BatchBadge } from './batch-status.tsx';

const MAX_BYTES = 50e6;

const COLUMNS: Column<ReplyOf<'GET /batches'>[number]>[] = [
  ['Status', (batch) => <BatchBadge batch={batch} />],
  [
    'Sheet',
    ({ id, file, job }) => (
      <a class="whole-row" href={linkTo('batches', { id })}>
        <b>{file}</b>
        <small>{job?.slice(0, 300)}</small>
      </a>
    ),
    'main',
  ],
  [
    'Done',
    ({ done, total }) => (done === undefined ? counted(total, 'row') : `${figure(done)} of ${figure(total)}`),
    'figure',
  ],
  ['Uploaded', ({ created }) => when(created), 'figure minor'],
];

function BatchList({ script }: { script?: string }) {
  const batches = useLoad('GET /batches', {}, { everyMs: 3000 });
  const [reading, setReading] = useKept('reading', { sheet: '', encoding: '' });
  const { busy, error, attempt } = useAction();
  const goTo = useGoTo();
  const upload = async (file: File) => {
    if (file.size > MAX_BYTES) throw new Error(`${file.name} is over the limit of 50 MB. Split it.`);
    const how = { sheet: reading.sheet.trim() || undefined, encoding: reading.encoding.trim() || undefined };
    const { id } = await api.upload('POST /batches', { file: file.name, ...how }, file);
    setReading(undefined);
    goTo('batches', { id, script });
  };
  return (
    <div class="page stack">
      <h1>Batches</h1>
      <section class="card stack" aria-label="New batch">
        <p>
          A batch does {script ? `the script “${script}”` : 'a script or a task'} once for each row of a sheet. Start
          with a CSV, Excel, JSON or Markdown file whose columns have headings.
        </p>
        <FileChoice
          label="Sheet of rows"
          accept=".csv,.tsv,.txt,.xlsx,.json,.jsonl,.md"
          take={(file) => attempt(() => upload(file))}
        />
        <details>
          <summary>How to read it</summary>
          <div class="stack">
            <div class="fields">
              <Field
                label="Sheet"
                placeholder="the workbook’s first"
                value={reading.sheet}
                onInput={({ currentTarget }) => setReading({ ...reading, sheet: currentTarget.value })}
              />
              <Field
                label="Encoding"
                placeholder="detected"
                suggestions={['utf-8', 'windows-1252', 'windows-1251', 'shift_jis']}
                value={reading.encoding}
                onInput={({ currentTarget }) => setReading({ ...reading, encoding: currentTarget.value })}
              />
            </div>
          </div>
        </details>
        {busy && <Busy>Reading the sheet…</Busy>}
        <Notice>{error}</Notice>
      </section>
      <Loaded from={batches}>
        {(all) => all.length > 0 && <Table label="Batches" rows={all} columns={COLUMNS} />}
      </Loaded>
    </div>
  );
}

export const BatchesView = ({ id, ...query }: Place['query']) =>
  id ? <BatchPage key={id} id={id} query={query} /> : <BatchList script={query.script} />;
