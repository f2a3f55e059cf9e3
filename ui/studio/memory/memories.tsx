import { useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Empty, Notice } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { useAction } from '../../shared/use-action.ts';
import { Field, Search, textOf } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';

type Memo = ReplyOf<'GET /memories'>[number];

const SHOWN = 300;

const Entry = ({ text, advice, calls, site, expires }: Memo) => (
  <div class="entries">
    <p>{text}</p>
    {advice && <small>{advice}</small>}
    {calls && <pre class="muted">{[calls].flat().join('\n')}</pre>}
    {site && <small>On {site}</small>}
    {expires && <small>Until {when(expires)}</small>}
  </div>
);

export function Memories({ memory }: { memory: string }) {
  const [search, setSearch] = useState('');
  const memos = useLoad('GET /memories', { memory, search }, { afterMs: 200 });
  const { busy, error, attempt, submit } = useAction();
  const add = async (event: Event) => {
    const text = textOf(event, 'text');
    await api.call('POST /memories', { memory, text });
    // What was typed while the save was on its way stays.
    if (textOf(event, 'text') === text) (event.target as HTMLFormElement).reset();
    memos.reload();
  };
  const forget = ({ id, text }: Memo) =>
    confirm(`Forget this for good?\n\n${text}`) &&
    attempt(() => api.call('POST /memories/forget', { memory, ids: [id] }).finally(memos.reload));
  const columns: Column<Memo>[] = [
    ['Kind', ({ kind }) => <span class="badge plain">{kind}</span>, 'minor'],
    ['Memory', (memo) => <Entry {...memo} />, 'main'],
    ['From', ({ source, run }) => (run ? <a href={linkTo('history', { run })}>{source}</a> : source), 'minor'],
    ['Kept', ({ date }) => when(date), 'figure minor'],
    [
      'Action',
      (memo) => (
        <button type="button" class="link" onClick={() => forget(memo)}>
          Forget
        </button>
      ),
      'figure',
    ],
  ];
  const nothing = search ? (
    <Empty title="Nothing fits">Try other words.</Empty>
  ) : (
    <Empty title="Nothing is remembered yet">
      Add a fact above. A run that you rate good becomes a worked example.
    </Empty>
  );
  return (
    <div class="stack">
      <form class="card row end" onSubmit={submit(add)}>
        <Field label="A fact to remember" name="text" required placeholder="I prefer aisle seats" />
        <button type="submit" class="primary" disabled={busy}>
          Remember
        </button>
      </form>
      <Notice>{error}</Notice>
      <div class="row">
        <Search label="Search memories" value={search} onInput={setSearch} />
      </div>
      <Loaded from={memos}>
        {(all) => (all.length > 0 ? <Table label="Memories" rows={all.slice(0, SHOWN)} columns={columns} /> : nothing)}
      </Loaded>
      {(memos.data?.length ?? 0) > SHOWN && <small>These are the newest {SHOWN}. Search for the rest.</small>}
    </div>
  );
}
