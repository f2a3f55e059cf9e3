import { Empty, Notice } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { useAction } from '../../shared/use-action.ts';
import { FileChoice } from '../parts/file-choice.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo, type Place, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { RecordForm } from './record-form.tsx';
import { SaveRun } from './save-run.tsx';
import { nameFrom } from './script-name.ts';
import { type Script, ScriptPage } from './script-page.tsx';

const COLUMNS: Column<Script>[] = [
  [
    'Script',
    ({ name, task, fault }) => (
      <a class="whole-row" href={linkTo('scripts', { name })}>
        <b>{name}</b>
        <small>{fault ? 'It cannot be read.' : task}</small>
      </a>
    ),
    'main',
  ],
  ['Values', ({ parameters }) => parameters.map(({ name }) => name).join(', '), 'minor'],
  ['Changed', ({ changed }) => when(changed), 'figure minor'],
];

function ScriptList() {
  const scripts = useLoad('GET /scripts', {});
  const { error, attempt } = useAction();
  const goTo = useGoTo();
  const add = async (file: File) => {
    const name = nameFrom(file.name.replace(/\.\w+$/, ''));
    await api.call('POST /scripts', { name, source: await file.text() });
    goTo('scripts', { name });
  };
  const none = (
    <Empty title="No scripts yet">
      A script does a job again with no model, in seconds and at no cost. Open a run that is done in{' '}
      <a href={linkTo('history')}>History</a> and save it as a script, or record yourself below.
    </Empty>
  );
  return (
    <div class="page stack">
      <h1>Scripts</h1>
      <Loaded from={scripts}>
        {(all) => (all.length > 0 ? <Table label="Scripts" rows={all} columns={COLUMNS} /> : none)}
      </Loaded>
      <div class="halves">
        <RecordForm onSaved={scripts.reload} />
        <section class="stack">
          <h2>Add a script from a file</h2>
          <FileChoice label="Script file" accept=".py,.txt" take={(file) => attempt(() => add(file))} />
          <Notice>{error}</Notice>
        </section>
      </div>
    </div>
  );
}

export function ScriptsView({ name, from }: Place['query']) {
  if (from) return <SaveRun key={from} run={from} />;
  return name ? <ScriptPage key={name} name={name} /> : <ScriptList />;
}
