import { useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { figure, percent, price, when } from '../../shared/format.ts';
import { plainWords } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { Choice } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Table } from '../parts/table.tsx';
import { linkTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { Adoptions } from './adoption.tsx';
import { SuccessChart } from './success-chart.tsx';

type Props = { report: ReplyOf<'GET /experiments/:name'>; reload(): void };

/** Ends it, or changes what its runs get afterwards. Until the user chooses, that is the winner, or else the control. */
function Ending({ report: { experiment: name, variants, winner, stopped, kept }, reload }: Props) {
  const [chosen, setChosen] = useState<string>();
  const { busy, error, submit } = useAction();
  const keep = chosen ?? kept ?? winner ?? variants[0]?.name ?? '';
  const end = async () => {
    const standing = winner
      ? keep === winner
        ? 'which has won'
        : `although ${winner} has won`
      : 'although none has won';
    const question = `Runs that name ${name} will get ${keep}, ${standing}.`;
    if (!confirm(stopped ? question : `End the experiment? It cannot be started again. ${question}`)) return;
    await api.call('POST /experiments/:name/stop', { name, keep, was: kept ?? null }).finally(reload);
  };
  return (
    <form class="card stack" onSubmit={submit(end)}>
      <p>
        {stopped ? (
          `Ended ${when(stopped)}. Runs that name it get ${kept}, and are not counted.`
        ) : (
          <>
            <a href={linkTo('run', { experiment: name })}>Start a run in this experiment</a>, say whom it is for, and
            rate it Good or Bad when it has ended. Only ratings decide.
          </>
        )}
      </p>
      <div class="row">
        <Choice
          inline
          label="Afterwards keep"
          options={variants.map((one) => [one.name, one.name === winner ? `${one.name} (the winner)` : one.name])}
          value={keep}
          onChange={setChosen}
        />
        <button type="submit" class={stopped ? undefined : 'danger'} disabled={busy || keep === kept}>
          {stopped ? 'Keep this instead' : 'End the experiment'}
        </button>
      </div>
      <Notice>{error}</Notice>
    </form>
  );
}

function Report({ report, reload }: Props) {
  const { experiment: name, variants, winner, verdict, caveats, metrics, created, stopped, kept, versions } = report;
  const weights = variants.reduce((sum, { weight }) => sum + weight, 0);
  return (
    <>
      <h1>
        {name} <small>since {when(created)}</small>
      </h1>
      <Notice tone={winner ? 'good' : 'info'}>{plainWords(verdict)}</Notice>
      <Notice tone="warn">{caveats.join('\n')}</Notice>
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
      <Ending key={kept} report={report} reload={reload} />
      {stopped && kept && Object.hasOwn(versions, kept) && (
        <Adoptions names={[kept]} winner={winner === kept ? winner : null} versions={versions} />
      )}
    </>
  );
}

export function ExperimentPage({ name }: { name: string }) {
  const loading = useLoad('GET /experiments/:name', { name }, { everyMs: 5000 });
  return <Loaded from={loading}>{(report) => <Report report={report} reload={loading.reload} />}</Loaded>;
}
