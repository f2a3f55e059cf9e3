import { RunTable } from '../history/run-table.tsx';
import { Loaded } from '../parts/loaded.tsx';
import type { Place } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { RunForm } from './run-form.tsx';
import { Trace } from './trace.tsx';

function NewRun({ like }: { like?: string }) {
  const about = useLoad('GET /about', {});
  const { data: recent } = useLoad('GET /runs', { limit: 5 }, { everyMs: 3000 });
  return (
    <div class="page slim stack">
      <h1>What should Errand do?</h1>
      <Loaded from={about}>{(data) => <RunForm about={data} like={like} />}</Loaded>
      {recent && recent.length > 0 && (
        <>
          <h2>Recent runs</h2>
          <RunTable runs={recent} view="run" brief />
        </>
      )}
    </div>
  );
}

export const RunView = ({ run, step, tab, like }: Place['query']) =>
  run ? <Trace key={run} run={run} step={step} tab={tab} /> : <NewRun key={like} like={like} />;
