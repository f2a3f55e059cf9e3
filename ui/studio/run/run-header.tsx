import { useEffect, useState } from 'preact/hooks';
import { Notice, StatusBadge } from '../../shared/feedback.tsx';
import { duration, figure, price, tokensOf } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import type { RunState, RunView } from '../../shared/run-view.ts';
import { useAction } from '../../shared/use-action.ts';
import { linkTo } from '../place.ts';
import { api } from '../session.ts';

function Elapsed({ from, to }: { from: number; to: number | undefined }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = to ? undefined : setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [to]);
  return <>{duration(Math.max(0, (to ?? now) - from))}</>;
}

export function RunHeader({ run, view, state: { task, phase } }: { run: string; view: RunView; state: RunState }) {
  const { started, usage, result, steps } = view;
  const { error, attempt } = useAction();
  const control = (verb: 'pause' | 'continue' | 'stop') => () =>
    attempt(() => api.call(`POST /runs/:run/${verb}`, { run }));
  const ended = phase === 'ended';
  const held = phase === 'paused' || phase === 'pausing';
  const facts = started && {
    Model: started.model,
    Steps: figure(steps.at(-1)?.number ?? 0),
    Tokens: tokensOf(usage),
    Cost: price(usage.cost),
    Time: <Elapsed from={started.at} to={ended ? view.at : undefined} />,
  };
  return (
    <div class="run-header">
      <div class="title">
        <span role="status">
          <StatusBadge status={ended ? (result?.status ?? 'crashed') : phase} />
        </span>
        <h1 title={task}>{task}</h1>
      </div>
      <dl class="facts">
        {Object.entries(facts ?? {}).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {ended && (
        <a class="button" href={linkTo('run', { like: run })}>
          <Icon name="undo" /> Run again
        </a>
      )}
      {!ended && phase !== 'elsewhere' && (
        <div class="row">
          <button type="button" disabled={phase === 'waiting'} onClick={control(held ? 'continue' : 'pause')}>
            <Icon name={held ? 'play' : 'pause'} /> {held ? 'Continue' : 'Pause'}
          </button>
          <button type="button" class="danger" onClick={control('stop')}>
            <Icon name="stop" /> Stop
          </button>
        </div>
      )}
      <Notice>{error}</Notice>
    </div>
  );
}
