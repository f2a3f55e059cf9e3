import { useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Empty, Notice } from '../../shared/feedback.tsx';
import { counted, when } from '../../shared/format.ts';
import { useAction } from '../../shared/use-action.ts';
import { Choice, Field, Search, textOf } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';

type Document = ReplyOf<'GET /knowledge'>[number];

const SHOWN = 300;

function Passages({ search, set }: { search: string; set: string }) {
  const passages = useLoad('GET /knowledge/search', { search, set }, { afterMs: 200 });
  return (
    <Loaded from={passages}>
      {(all) =>
        all.length === 0 ? (
          <Empty title="No passage fits">Try other words.</Empty>
        ) : (
          all.map(({ source, text }, index) => (
            <div key={index} class="card entries">
              <small>{source}</small>
              <p>{text}</p>
            </div>
          ))
        )
      }
    </Loaded>
  );
}

export function Knowledge() {
  const [search, setSearch] = useState('');
  const [set, setSet] = useState('default');
  const [report, setReport] = useState<ReplyOf<'POST /knowledge'>>();
  const documents = useLoad('GET /knowledge', {});
  const { busy, error, attempt, submit } = useAction();
  const index = async (paths: string[]) => {
    setReport(undefined);
    setReport(await api.call('POST /knowledge', { paths, set }));
    documents.reload();
  };
  const remove = ({ path }: Document) =>
    attempt(() => api.call('POST /knowledge/remove', { paths: [path], set }).then(documents.reload));
  const sets = [...new Set(['default', set, ...(documents.data ?? []).map((document) => document.set)])];
  const inSet = documents.data?.filter((document) => document.set === set) ?? [];
  const columns: Column<Document>[] = [
    ['File', ({ path }) => path, 'main'],
    ['Passages', ({ passages }) => passages, 'figure minor'],
    ['Read', ({ indexed }) => when(indexed), 'figure minor'],
    [
      'Action',
      (document) => (
        <button type="button" class="link" onClick={() => remove(document)}>
          Remove
        </button>
      ),
      'figure',
    ],
  ];
  const listing = () => {
    if (inSet.length === 0)
      return (
        <Empty title="No documents yet">
          Add Markdown, text, HTML, PDF, CSV or JSON, and the agent can look things up in it.
        </Empty>
      );
    return search.trim() ? (
      <Passages search={search} set={set} />
    ) : (
      <Table label="Documents" rows={inSet.slice(0, SHOWN)} columns={columns} />
    );
  };
  return (
    <div class="stack">
      <form class="card row end" onSubmit={submit((event) => index([textOf(event, 'path')]))}>
        <Field
          label="A file or folder, below the server’s folder"
          name="path"
          required
          placeholder="docs/handbook.pdf"
        />
        <button type="submit" class="primary" disabled={busy}>
          Add
        </button>
        {inSet.length > 0 && (
          <button type="button" disabled={busy} onClick={() => attempt(() => index([]))}>
            Read all again
          </button>
        )}
      </form>
      {busy && <Busy>Working. The first time, this fetches the embedding model.</Busy>}
      <Notice>{error}</Notice>
      {report && (
        <Notice tone={report.skipped.length > 0 ? 'warn' : 'good'}>
          {`Read ${counted(report.read, 'file')}; ${report.unchanged} unchanged.`}
          {report.skipped.map(({ path, reason }) => `\nSkipped ${path}: ${reason}`)}
        </Notice>
      )}
      <div class="row">
        <Search label="Search the documents" value={search} onInput={setSearch} />
        {sets.length > 1 && <Choice inline label="Set" options={sets} value={set} onChange={setSet} />}
      </div>
      <Loaded from={documents}>{listing}</Loaded>
      {inSet.length > SHOWN && (
        <small>
          These are the first {SHOWN} of {inSet.length}.
        </small>
      )}
    </div>
  );
}
