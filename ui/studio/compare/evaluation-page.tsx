import { useState } from 'preact/hooks';
import type { Trial } from '../../../src/eval/trial.ts';
import type { EvaluationView } from '../../../src/server/evaluations.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { duration, figure, price, when } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Loaded } from '../parts/loaded.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { SuccessChart } from './success-chart.tsx';

const MARKS = { passed: ['check', 'good'], failed: ['cross', 'bad'], error: ['warning', 'warn'] } as const;
const FAULTS_SHOWN = 100;

function Mark({ trial: { task, variant, repeat, outcome, reason, run } }: { trial: Trial }) {
  const [icon, tone] = MARKS[outcome];
  return (
    <a class={`mark ${tone}`} href={run && linkTo('history', { run })} title={reason ?? outcome}>
      <Icon name={icon} />
      <span class="unseen">{`${task}, ${variant}, run ${repeat}: ${outcome}`}</span>
    </a>
  );
}

function Trials({ trials, variants }: EvaluationView) {
  const byTask = new Map<string, Trial[]>();
  for (const trial of trials) byTask.set(trial.task, [...(byTask.get(trial.task) ?? []), trial]);
  const marks = variants.map(
    (name): Column<[string, Trial[]]> => [
      name,
      ([, own]) =>
        own.filter(({ variant }) => variant === name).map((trial) => <Mark key={trial.repeat} trial={trial} />),
    ],
  );
  const faults = trials.filter(({ outcome }) => outcome !== 'passed');
  return (
    <>
      <h2>
        Task by task <small>Each mark opens its run.</small>
      </h2>
      <Table label="Task by task" rows={[...byTask]} columns={[['Task', ([task]) => task, 'main'], ...marks]} />
      {faults.length > 0 && (
        <>
          <h2>What went wrong {faults.length > FAULTS_SHOWN && <small>The first {FAULTS_SHOWN}.</small>}</h2>
          <Table
            label="What went wrong"
            rows={faults.slice(0, FAULTS_SHOWN)}
            columns={[
              ['Run', (trial) => <Mark trial={trial} />],
              ['Task', ({ task }) => task],
              ['Variant', ({ variant }) => variant, 'minor'],
              ['Reason', ({ reason }) => reason, 'main'],
            ]}
          />
        </>
      )}
    </>
  );
}

const Result = ({ verdict, winner, caveats, variants }: NonNullable<EvaluationView['result']>) => (
  <>
    <Notice tone={winner ? 'good' : 'info'}>{verdict}</Notice>
    <Notice tone="warn">{caveats.join('\n')}</Notice>
    <SuccessChart variants={variants} winner={winner} />
    <Table
      label="Variants"
      rows={variants}
      columns={[
        ['Variant', ({ name }) => name, 'main'],
        ['Passed', ({ passed }) => passed, 'figure'],
        ['Failed', ({ failed }) => failed, 'figure'],
        ['Errors', ({ errors }) => errors, 'figure'],
        ['Steps', ({ steps }) => figure(steps), 'figure'],
        ['Tokens', ({ tokens }) => figure(Math.round(tokens)), 'figure'],
        ['Cost', ({ cost }) => price(cost), 'figure'],
        ['Time', ({ seconds }) => duration(seconds * 1000), 'figure'],
      ]}
    />
    <small>Steps, tokens, cost and time are means for a run.</small>
  </>
);

async function download(id: string): Promise<void> {
  const report = await (await api.open('GET /evaluations/:id/report', { id })).arrayBuffer();
  const href = URL.createObjectURL(new Blob([report], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: `${id}.html` }).click();
  URL.revokeObjectURL(href);
}

export function EvaluationPage({ id }: { id: string }) {
  const [running, setRunning] = useState(true);
  const loading = useLoad('GET /evaluations/:id', { id }, { everyMs: running ? 700 : undefined });
  const { error, attempt } = useAction();
  if (running && loading.data && loading.data.status !== 'running') setRunning(false);
  return (
    <Loaded from={loading}>
      {(view) => (
        <>
          <div class="row">
            <h1 class="grow">
              {view.suite} <small>{when(view.time)}</small>
            </h1>
            {running && (
              <button
                type="button"
                class="danger"
                onClick={() => attempt(() => api.call('POST /evaluations/:id/stop', { id }))}
              >
                <Icon name="stop" /> Stop
              </button>
            )}
            {view.result && (
              <button type="button" onClick={() => attempt(() => download(id))}>
                Download the report
              </button>
            )}
          </div>
          <Notice>{error ?? view.error}</Notice>
          {view.status === 'stopped' && (
            <Notice tone="plain">
              Stopped. Start it again with the same suite and variants, and it goes on from here.
            </Notice>
          )}
          {running && (
            <label class="row">
              <progress class="grow" value={view.trials.length} max={view.total} />
              {`${view.trials.length} of ${view.total} runs`}
            </label>
          )}
          {running && <Busy>Running {view.variants.join(' against ')}. You can leave this page.</Busy>}
          {view.result && <Result {...view.result} />}
          {view.trials.length > 0 && <Trials {...view} />}
        </>
      )}
    </Loaded>
  );
}
