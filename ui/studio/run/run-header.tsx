import { useEffect, useState } from 'preact/hooks';
import { Notice, StatusBadge, statusOf } from '../../shared/feedback.tsx';
import { duration, figure, price, tokensOf } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { eventsOf, type RunState, type RunView, scriptOf } from '../../shared/run-view.ts';
import { useAction } from '../../shared/use-action.ts';
import { linkTo } from '../place.ts';
import { playName } from '../scripts/script-page.tsx';
import { api } from '../session.ts';
import { keep } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';

function Elapsed({ from, to }: { from: number; to: number | undefined }) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = to ? undefined : setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [to]);
  return <>{duration(Math.max(0, (to ?? now) - from))}</>;
}

/** A script's run leads back to its script, as the form would give the job to a model. */
function Again({ run, view }: { run: string; view: RunView }) {
  const played = eventsOf(view.steps[0], 'matched').length === 0 ? scriptOf(view) : undefined;
  const { data: scripts = [] } = useLoad('GET /scripts', played && {});
  const name = scripts.find(({ source }) => source === played?.source)?.name;
  const withValues = () => name && keep(playName(name), { values: played?.values, heal: played?.heal });
  const href = played ? linkTo('scripts', name ? { name } : { from: run }) : linkTo('run', { like: run });
  return (
    <a class="button" href={href} onClick={withValues}>
      <Icon name="undo" /> Run again
    </a>
  );
}

export function RunHeader({ run, view, state }: { run: string; view: RunView; state: RunState }) {
  const { task, phase } = state;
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
          <StatusBadge status={ended ? (result?.status ?? 'crashed') : statusOf(state)} />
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
      {ended && <Again run={run} view={view} />}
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
