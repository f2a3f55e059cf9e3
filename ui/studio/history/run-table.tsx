import type { RunSummary } from '../../../src/runs/list-runs.ts';
import { StatusBadge } from '../../shared/feedback.tsx';
import { price, tokensOf, when } from '../../shared/format.ts';
import { type Column, Table } from '../parts/table.tsx';
import { linkTo } from '../place.ts';

const SPENDING: Column<RunSummary>[] = [
  ['Model', ({ model }) => model, 'minor'],
  ['Steps', ({ steps }) => steps, 'figure minor'],
  ['Tokens', ({ usage }) => usage && tokensOf(usage), 'figure minor'],
  ['Cost', ({ usage }) => price(usage?.cost), 'figure minor'],
];

export function RunTable({ runs, view, brief }: { runs: RunSummary[]; view: string; brief?: boolean }) {
  const task = ({ run, task, answer = '' }: RunSummary) => (
    <a class="whole-row" href={linkTo(view, { run })}>
      <b>{task.slice(0, 300)}</b>
      <small>{answer.slice(0, 300)}</small>
    </a>
  );
  const columns: Column<RunSummary>[] = [
    ['Status', ({ status }) => <StatusBadge status={status} />],
    ['Task', task, 'main'],
    ...(brief ? [] : SPENDING),
    ['Began', ({ started }) => when(started), 'figure minor'],
  ];
  return <Table label="Runs" rows={runs} columns={columns} />;
}
