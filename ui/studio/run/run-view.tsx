import { RunTable } from '../history/run-table.tsx';
import { Loaded } from '../parts/loaded.tsx';
import type { Place } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { RunForm } from './run-form.tsx';
import { Trace } from './trace.tsx';

function NewRun({ query }: { query: Place['query'] }) {
  const { like } = query;
  const about = useLoad('GET /about', {});
  const earlier = useLoad('GET /runs/:run/settings', like ? { run: like } : undefined);
  const { data: recent } = useLoad('GET /runs', { limit: 5 }, { everyMs: 3000 });
  const isFirstVisit = recent !== undefined && recent.length < 5 && recent.every(({ status }) => status !== 'done');
  return (
    <div class="page slim stack">
      <h1>What should Errand do?</h1>
      <Loaded from={about}>
        {(data) =>
          like ? (
            <Loaded from={earlier}>{(run) => <RunForm about={data} query={query} earlier={run} />}</Loaded>
          ) : (
            <RunForm about={data} query={query} isFirstVisit={isFirstVisit} />
          )
        }
      </Loaded>
      {recent && recent.length > 0 && (
        <>
          <h2>Recent runs</h2>
          <RunTable runs={recent} view="run" brief />
        </>
      )}
    </div>
  );
}

export const RunView = ({ run, step, tab, ...query }: Place['query']) =>
  run ? <Trace key={run} run={run} step={step} tab={tab} /> : <NewRun key={query.like} query={query} />;
