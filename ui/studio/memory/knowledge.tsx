import { useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Empty, Notice } from '../../shared/feedback.tsx';
import { counted, when } from '../../shared/format.ts';
import { plainWords } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { Field, Search, textOf } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { once } from '../parts/once.ts';
import { type Column, Table } from '../parts/table.tsx';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { DropDocuments } from './drop-documents.tsx';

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
          all.map(({ file, place, text }, index) => (
            <div key={index} class="card entries">
              <small title={file}>{[nameOf(file), place].filter(Boolean).join(', ')}</small>
              <p>{text}</p>
            </div>
          ))
        )
      }
    </Loaded>
  );
}

const nameOf = (path: string): string => path.split(/[\\/]/).at(-1) ?? path;

export function Knowledge({ set }: { set: string }) {
  const [search, setSearch] = useState('');
  const [report, setReport] = useState<ReplyOf<'POST /knowledge'>>();
  const documents = useLoad('GET /knowledge', {});
  const { busy, error, attempt, submit } = useAction();
  const index = async (paths: string[]) => {
    setReport(undefined);
    setReport(await api.call('POST /knowledge', { paths, set }));
    documents.reload();
  };
  const remove = ({ path, copy }: Document) =>
    (!copy || confirm(`Remove ${nameOf(path)}? The set’s copy of it is deleted.`)) &&
    attempt(() => api.call('POST /knowledge/remove', { paths: [path], set }).finally(documents.reload));
  const inSet = documents.data?.filter((document) => document.set === set) ?? [];
  const columns: Column<Document>[] = [
    [
      'File',
      ({ path, copy }) => (
        <span class="document">
          <b>{nameOf(path)}</b>
          <small>{copy ? 'The set’s own copy' : path}</small>
        </span>
      ),
      'main',
    ],
    ['Passages', ({ passages }) => passages, 'figure minor'],
    ['Read', ({ indexed }) => when(indexed), 'figure minor'],
    [
      'Action',
      (document) => (
        <button
          type="button"
          class="link"
          aria-label={`Remove ${nameOf(document.path)}`}
          onClick={once(() => remove(document))}
        >
          Remove
        </button>
      ),
      'figure',
    ],
  ];
  const listing = () => {
    if (inSet.length === 0)
      return <Empty title="No documents yet">Add some, and the agent can look things up in them.</Empty>;
    return search.trim() ? (
      <Passages search={search} set={set} />
    ) : (
      <Table label="Documents" rows={inSet.slice(0, SHOWN)} columns={columns} />
    );
  };
  return (
    <div class="stack">
      <DropDocuments set={set} onAdded={documents.reload} />
      <form class="card row end" onSubmit={submit((event) => index([textOf(event, 'path')]))}>
        <Field
          label="Or a file or folder below the server’s folder, which is read where it is"
          name="path"
          required
          placeholder="docs/handbook.pdf"
        />
        <button type="submit" disabled={busy}>
          Add
        </button>
        {inSet.length > 0 && (
          <button type="button" disabled={busy} onClick={() => attempt(() => index([]))}>
            Read all again
          </button>
        )}
      </form>
      {busy && <Busy>Reading. The first time, this fetches the model that searches by meaning.</Busy>}
      <Notice>{error}</Notice>
      {report && (
        <Notice tone={report.skipped.length > 0 ? 'warn' : 'good'}>
          {`Read ${counted(report.read, 'file')}; ${report.unchanged} unchanged.`}
          {report.skipped.map(({ path, reason }) => `\nSkipped ${path}: ${plainWords(reason)}`)}
        </Notice>
      )}
      <div class="row">
        <Search label="Search the documents" value={search} onInput={setSearch} />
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
