import { Empty, StatusBadge } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { Loaded } from '../parts/loaded.tsx';
import { Table } from '../parts/table.tsx';
import { linkTo, type Place } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { EvaluationPage } from './evaluation-page.tsx';
import { ExperimentPage } from './experiment-page.tsx';
import { EvaluationForm, ExperimentForm } from './forms.tsx';

interface Listed {
  status: 'running' | 'done' | 'stopped' | 'failed';
  name: string;
  detail?: string;
  time: string;
  href: string;
}

const Listing = ({ label, rows }: { label: string; rows: Listed[] }) =>
  rows.length === 0 ? (
    <Empty title={`No ${label.toLowerCase()} yet`}>Start one above. Those from the terminal appear here too.</Empty>
  ) : (
    <Table
      label={label}
      rows={rows}
      columns={[
        ['Status', ({ status }) => <StatusBadge status={status} />],
        [
          'Name',
          ({ name, detail, href }) => (
            <a class="whole-row" href={href}>
              <b>{name}</b>
              <small>{detail}</small>
            </a>
          ),
          'main',
        ],
        ['When', ({ time }) => when(time), 'figure minor'],
      ]}
    />
  );

function Overview() {
  const evaluations = useLoad('GET /evaluations', {});
  const experiments = useLoad('GET /experiments', {});
  return (
    <div class="page stack">
      <h1>Compare</h1>
      <div class="halves">
        <div class="stack">
          <h2>
            Evaluations <small>Run a suite under each variant.</small>
          </h2>
          <EvaluationForm />
          <Loaded from={evaluations}>
            {(all) => (
              <Listing
                label="Evaluations"
                rows={all.map(({ id, suite, variants, status, time }) => ({
                  status: status === 'finished' ? 'done' : status,
                  name: suite,
                  detail: variants.join(' · '),
                  time,
                  href: linkTo('compare', { evaluation: id }),
                }))}
              />
            )}
          </Loaded>
        </div>
        <div class="stack">
          <h2>
            Live experiments <small>Split real runs between variants.</small>
          </h2>
          <ExperimentForm />
          <Loaded from={experiments}>
            {(all) => (
              <Listing
                label="Experiments"
                rows={all.map(({ name, created, stopped }) => ({
                  status: stopped ? 'stopped' : 'running',
                  name,
                  time: created,
                  href: linkTo('compare', { experiment: name }),
                }))}
              />
            )}
          </Loaded>
        </div>
      </div>
    </div>
  );
}

export function CompareView({ evaluation, experiment }: Place['query']) {
  if (!evaluation && !experiment) return <Overview />;
  return (
    <div class="page stack">
      {evaluation ? (
        <EvaluationPage key={evaluation} id={evaluation} />
      ) : (
        <ExperimentPage key={experiment} name={experiment ?? ''} />
      )}
    </div>
  );
}
