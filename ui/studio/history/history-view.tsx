import { useState } from 'preact/hooks';
import { Empty } from '../../shared/feedback.tsx';
import { Choice, Search } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { amend, linkTo, type Place } from '../place.ts';
import { Trace } from '../run/trace.tsx';
import { useLoad } from '../use-load.ts';
import { RunTable } from './run-table.tsx';

const PAGE = 100;
const STATUSES = ['running', 'done', 'failed', 'needs_user', 'stopped', 'crashed'] as const;

function RunSearch({ search, status: written }: Place['query']) {
  const [limit, setLimit] = useState(PAGE);
  const status = STATUSES.find((one) => one === written);
  const runs = useLoad('GET /runs', { search, status, limit }, { afterMs: 150, everyMs: 5000 });
  const nothing =
    search || status ? (
      <Empty title="No run fits">Try fewer words, or any status.</Empty>
    ) : (
      <Empty title="No runs yet">
        <a href={linkTo('run')}>Start one</a>. Runs from a terminal, the side panel or a batch appear here too.
      </Empty>
    );
  const options = STATUSES.map((one) => [one, one.replace('_user', ' you')] as const);
  return (
    <div class="page stack">
      <h1>History</h1>
      <div class="row">
        <Search label="Search runs" value={search} onInput={(text) => amend({ search: text })} />
        <Choice
          inline
          label="Status"
          options={[['', 'any'], ...options]}
          value={status ?? ''}
          onChange={(value) => amend({ status: value })}
        />
      </div>
      <Loaded from={runs}>{(found) => (found.length > 0 ? <RunTable runs={found} view="history" /> : nothing)}</Loaded>
      {runs.data?.length === limit && (
        <button type="button" onClick={() => setLimit(limit + PAGE)}>
          Show more
        </button>
      )}
    </div>
  );
}

export const HistoryView = ({ run, step, tab, ...query }: Place['query']) =>
  run ? <Trace key={run} run={run} step={step} tab={tab} /> : <RunSearch {...query} />;
