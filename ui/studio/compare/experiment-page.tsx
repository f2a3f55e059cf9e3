import { useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { figure, percent, price, when } from '../../shared/format.ts';
import { useAction } from '../../shared/use-action.ts';
import { Choice } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Table } from '../parts/table.tsx';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { SuccessChart } from './success-chart.tsx';

function Report({ report, reload }: { report: ReplyOf<'GET /experiments/:name'>; reload(): void }) {
  const { experiment: name, variants, winner, verdict, metrics, created, stopped, kept } = report;
  const [keep, setKeep] = useState(variants[0]?.name ?? '');
  const { busy, error, submit } = useAction();
  const weights = variants.reduce((sum, { weight }) => sum + weight, 0);
  return (
    <>
      <h1>
        {name} <small>since {when(created)}</small>
      </h1>
      <Notice tone={winner ? 'good' : 'info'}>{verdict}</Notice>
      {winner && !stopped && (
        <Notice tone="warn">It is still running: to stop at the first good report favours chance.</Notice>
      )}
      <SuccessChart variants={variants} winner={winner} />
      <Table
        label="Variants"
        rows={variants}
        columns={[
          ['Variant', (variant) => variant.name, 'main'],
          ['Share', ({ weight }) => percent(weight / weights), 'figure'],
          ['Subjects', ({ subjects }) => subjects, 'figure'],
          ['Rated', ({ ratedSubjects }) => ratedSubjects, 'figure'],
          ['Runs', ({ runs }) => runs, 'figure'],
          ['Done', ({ done }) => done, 'figure'],
          ['Errors', ({ errors }) => errors, 'figure'],
          ['Steps', ({ steps }) => figure(steps), 'figure'],
          ['Tokens', ({ tokens }) => figure(Math.round(tokens)), 'figure'],
          ['Cost', ({ cost }) => price(cost), 'figure'],
        ]}
      />
      {metrics.length > 0 && (
        <Table
          label="Metrics"
          rows={metrics}
          columns={[
            ['Metric', ({ metric }) => metric],
            ['Variant', ({ variant }) => variant, 'main'],
            ['Mean', ({ mean }) => mean?.toLocaleString('en', { maximumSignificantDigits: 4 }), 'figure'],
            ['Subjects', ({ subjects }) => subjects, 'figure'],
            ['p against the first', ({ adjustedP }) => adjustedP?.toFixed(3), 'figure'],
          ]}
        />
      )}
      {stopped ? (
        <p class="muted">
          Stopped {when(stopped)}. Runs that name it get {kept}, and are not counted.
        </p>
      ) : (
        <form
          class="stack"
          onSubmit={submit(() => api.call('POST /experiments/:name/stop', { name, keep }).then(reload))}
        >
          <p class="muted">
            A run takes part with <code>--experiment {name} --subject ID</code>, or under More settings. Only ratings
            decide.
          </p>
          <div class="row">
            <Choice
              inline
              label="Afterwards keep"
              options={variants.map((variant) => variant.name)}
              value={keep}
              onChange={setKeep}
            />
            <button type="submit" class="danger" disabled={busy}>
              End the experiment
            </button>
          </div>
          <Notice>{error}</Notice>
        </form>
      )}
    </>
  );
}

export function ExperimentPage({ name }: { name: string }) {
  const loading = useLoad('GET /experiments/:name', { name }, { everyMs: 5000 });
  return <Loaded from={loading}>{(report) => <Report report={report} reload={loading.reload} />}</Loaded>;
}
