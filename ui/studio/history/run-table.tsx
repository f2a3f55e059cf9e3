import type { ReplyOf } from '../../shared/api.ts';
import { StatusBadge, statusOf } from '../../shared/feedback.tsx';
import { price, tokensOf, when } from '../../shared/format.ts';
import { answerOf } from '../../shared/plain-words.ts';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo } from '../place.ts';

type RunSummary = ReplyOf<'GET /runs'>[number];

const SPENDING: Column<RunSummary>[] = [
  ['Model', ({ model }) => model, 'minor'],
  ['Steps', ({ steps }) => steps, 'figure minor'],
  ['Tokens', ({ usage }) => usage && tokensOf(usage), 'figure minor'],
  ['Cost', ({ usage }) => price(usage?.cost), 'figure minor'],
];

export function RunTable({ runs, view, brief }: { runs: RunSummary[]; view: string; brief?: boolean }) {
  const task = ({ run, task, state, ...ending }: RunSummary) => (
    <a class="whole-row" href={linkTo(view, { run })}>
      <b>{task.slice(0, 300)}</b>
      <small>{(state?.question?.text ?? state?.notice ?? answerOf(ending)).slice(0, 300)}</small>
    </a>
  );
  const columns: Column<RunSummary>[] = [
    [
      'Status',
      ({ status, state }) => <StatusBadge status={state && state.phase !== 'ended' ? statusOf(state) : status} />,
    ],
    ['Task', task, 'main'],
    ...(brief ? [] : SPENDING),
    ['Began', ({ started }) => when(started), 'figure minor'],
  ];
  return <Table label="Runs" rows={runs} columns={columns} />;
}
