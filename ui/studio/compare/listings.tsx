import type { ComponentChildren } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Empty } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo, type Place } from '../place.ts';
import { type Loading, useLoad } from '../use-load.ts';
import { Outcome } from './outcome.tsx';

const WHILE_RUNNING_MS = 2000;

const Entry = ({ name, detail, to }: { name: string; detail?: string; to: Place['query'] }) => (
  <a class="whole-row" href={linkTo('compare', to)}>
    <b>{name}</b>
    <small>{detail}</small>
  </a>
);

/** `children` say how to make the first. */
function Listing<Row>(props: {
  label: string;
  from: Loading<Row[]>;
  columns: Column<Row>[];
  children: ComponentChildren;
}) {
  const { label, from, columns, children } = props;
  return (
    <Loaded from={from}>
      {(rows) =>
        rows.length > 0 ? (
          <Table label={label} rows={rows} columns={columns} />
        ) : (
          <Empty title={`No ${label.toLowerCase()} yet`}>{children}</Empty>
        )
      }
    </Loaded>
  );
}

export function Evaluations() {
  const [everyMs, setEveryMs] = useState<number>();
  const all = useLoad('GET /evaluations', {}, { everyMs });
  const isRunning = all.data?.some(({ status }) => status === 'running');
  useEffect(() => setEveryMs(isRunning ? WHILE_RUNNING_MS : undefined), [isRunning]);
  return (
    <Listing
      label="Comparisons"
      from={all}
      columns={[
        [
          'Suite',
          ({ id, suite, variants, winner }) => (
            <Entry
              name={suite}
              detail={variants.map((name) => (name === winner ? `${name} (won)` : name)).join(' · ')}
              to={{ evaluation: id }}
            />
          ),
          'main',
        ],
        ['Outcome', (one) => <Outcome of={one} />],
        ['When', ({ time }) => when(time), 'figure minor'],
      ]}
    >
      Start one above. Every one is kept here.
    </Listing>
  );
}

export const Experiments = () => (
  <Listing
    label="Experiments"
    from={useLoad('GET /experiments', {})}
    columns={[
      [
        'Name',
        ({ name, kept }) => <Entry name={name} detail={kept && `keeps ${kept}`} to={{ experiment: name }} />,
        'main',
      ],
      [
        'Status',
        ({ stopped }) => <span class={stopped ? 'badge plain' : 'badge info'}>{stopped ? 'Ended' : 'Running'}</span>,
      ],
      ['Began', ({ created }) => when(created), 'figure minor'],
    ]}
  >
    Start one above.
  </Listing>
);

export const Suites = () => (
  <div class="stack">
    <div class="row">
      <p class="muted grow">A suite is a list of tasks, each with checks that tell whether it was really done.</p>
      <a class="button primary" href={linkTo('compare', { suite: 'new' })}>
        <Icon name="plus" /> New suite
      </a>
    </div>
    <Listing
      label="Suites"
      from={useLoad('GET /saved-suites', {})}
      columns={[['Suite', ({ name, file }) => <Entry name={name} detail={file} to={{ edit: name }} />, 'main']]}
    >
      Make one from your past runs.
    </Listing>
  </div>
);

export const Variants = () => (
  <div class="stack">
    <p class="muted">A variant is an edit of the prompts that ordinary runs do not get until you adopt it.</p>
    <Listing
      label="Variants"
      from={useLoad('GET /variants', {})}
      columns={[
        [
          'Variant',
          ({ name, prompts }) => (
            <Entry name={name} detail={`changes ${prompts.join(', ') || 'nothing'}`} to={{ variant: name }} />
          ),
          'main',
        ],
        ['Applies to', ({ profile }) => (profile ? `the profile ${profile}` : 'every profile')],
      ]}
    >
      <a href={linkTo('prompts')}>Edit a prompt</a>, and press “Save as variant”.
    </Listing>
  </div>
);
