import { useState } from 'preact/hooks';
import type { Trial } from '../../../src/eval/trial.ts';
import type { EvaluationView } from '../../../src/server/kept-evaluations.ts';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { duration, figure, price, when } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { Loaded } from '../parts/loaded.tsx';
import { once } from '../parts/once.ts';
import { type Column, Table } from '../parts/table.tsx';
import { SaveButton } from '../parts/take-away.tsx';
import { linkTo, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { Adoptions } from './adoption.tsx';
import { Outcome, outcomeOf } from './outcome.tsx';
import { SuccessChart } from './success-chart.tsx';

const MARKS = { passed: ['check', 'good'], failed: ['cross', 'bad'], error: ['warning', 'warn'] } as const;
const FAULTS_SHOWN = 100;

/** A failed check quotes the page or the agent, and stays as it is. An error is in Errand's own words. */
const reasonOf = ({ outcome, reason }: Trial) => (reason && outcome === 'error' ? plainWords(reason) : reason);

function Mark({ trial }: { trial: Trial }) {
  const { task, variant, repeat, outcome, run } = trial;
  const [icon, tone] = MARKS[outcome];
  return (
    <a class={`mark ${tone}`} href={run && linkTo('history', { run })} title={reasonOf(trial) ?? outcome}>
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
              [
                'Task and reason',
                (trial) => (
                  <>
                    <b>{trial.task}</b> <small>{trial.variant}</small>
                    <p>{reasonOf(trial)}</p>
                  </>
                ),
                'main',
              ],
            ]}
          />
        </>
      )}
    </>
  );
}

const Result = ({ winner, caveats, variants }: NonNullable<EvaluationView['result']>) => (
  <>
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

const PAUSES = {
  stopped: 'This was stopped. The runs that had ended are kept.',
  interrupted: 'The server stopped before this had finished. The runs that had ended are kept.',
};

function Actions({ view, reload }: { view: ReplyOf<'GET /evaluations/:id'>; reload(): void }) {
  const { id, status, asked, result } = view;
  const { busy, error, attempt } = useAction();
  const goTo = useGoTo();
  const act = (key: `POST /evaluations/:id/${'stop' | 'resume'}`) => () =>
    attempt(() => api.call(key, { id }).finally(reload));
  const again = async (same: NonNullable<typeof asked>) =>
    goTo('compare', { evaluation: (await api.call('POST /evaluations', { ...same, restart: true })).id });
  return (
    <>
      <div class="row">
        <h1>
          {view.suite} <small>{when(view.time)}</small>
        </h1>
        <span class="grow outcome" role="status">
          <Outcome of={view} />
        </span>
        {status === 'running' && (
          <button type="button" class="danger" onClick={once(act('POST /evaluations/:id/stop'))}>
            <Icon name="stop" /> Stop
          </button>
        )}
        {status !== 'running' && !result && asked && (
          <button type="button" class="primary" disabled={busy} onClick={once(act('POST /evaluations/:id/resume'))}>
            <Icon name="play" /> Go on
          </button>
        )}
        {result && asked && (
          <button type="button" disabled={busy} onClick={() => attempt(() => again(asked))}>
            Run it again
          </button>
        )}
        {result && (
          <SaveButton file={`${id}.html`} load={() => api.open('GET /evaluations/:id/report', { id })}>
            Download the report
          </SaveButton>
        )}
      </div>
      <Notice>{error ?? (view.error && plainWords(view.error))}</Notice>
    </>
  );
}

export function EvaluationPage({ id }: { id: string }) {
  const [running, setRunning] = useState(false);
  const loading = useLoad('GET /evaluations/:id', { id }, { everyMs: running ? 700 : undefined });
  if (loading.data && running !== (loading.data.status === 'running')) setRunning(!running);
  return (
    <Loaded from={loading}>
      {(view) => {
        const { status, result, variants, done, total, errors } = view;
        const [, tone] = outcomeOf(view);
        return (
          <>
            <Actions view={view} reload={loading.reload} />
            {(status === 'stopped' || status === 'interrupted') && <Notice tone="plain">{PAUSES[status]}</Notice>}
            {running && (
              <label class="row">
                <progress class="grow" value={done} max={total} />
                {`${done} of ${total} runs`}
              </label>
            )}
            {running && <Busy>Running {variants.join(' against ')}. You can leave this page.</Busy>}
            {result && (
              <>
                <Notice tone={tone === 'plain' ? 'info' : tone}>
                  {errors === total
                    ? 'Every run met an error, so nothing was learnt. The reasons are below.'
                    : result.verdict}
                </Notice>
                {errors < total && <Result {...result} />}
                {errors < total && <Adoptions names={variants} winner={result.winner} versions={view.versions} />}
              </>
            )}
            {done > 0 && <Trials {...view} />}
          </>
        );
      }}
    </Loaded>
  );
}
