import { useEffect, useState } from 'preact/hooks';
import type { InputOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { counted } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { Loaded } from '../parts/loaded.tsx';
import { linkTo, type Place, useGoTo } from '../place.ts';
import type { Script } from '../scripts/script-page.tsx';
import { api } from '../session.ts';
import { type About, SettingsNotices } from '../settings/setting-fields.tsx';
import { useLoad } from '../use-load.ts';
import { BatchRows } from './batch-rows.tsx';
import { type Batch, BatchBadge, ROW_STATUSES, type RowStatus } from './batch-status.tsx';
import { PlanFields } from './plan-fields.tsx';
import { usePlan } from './use-plan.ts';

type Rows = InputOf<'POST /batches/:id/start'>['rows'];

const isAtWork = (batch: Batch | undefined): boolean => batch?.phase === 'running' || batch?.phase === 'stopping';

interface Props {
  batch: Batch;
  scripts: Script[];
  about: About;
  query: Place['query'];
  reload(): void;
}

function Body({ batch, scripts, about, query, reload }: Props) {
  const { id, revision, counts, total, phase } = batch;
  const planning = usePlan(batch, scripts, query.script);
  const { busy, error, attempt } = useAction();
  const goTo = useGoTo();
  const isRunning = isAtWork(batch);
  const start = (rows: Rows, question?: string) => {
    if (busy || (question && !confirm(question))) return;
    const begin = async () =>
      api.call('POST /batches/:id/start', { id, revision, rows, plan: await planning.settle() });
    void attempt(() => begin().finally(reload));
  };
  const remove = async () => {
    if (!confirm(`Delete this batch and its results? Errand then no longer knows which rows were done.`)) return;
    await api.call('POST /batches/:id/remove', { id });
    goTo('batches');
  };
  const redoes = planning.redoesRows && counts.done + counts.unsure > 0;
  const again = redoes
    ? 'A value for every row has changed, so the rows that are done will be done again. Go on?'
    : undefined;
  const left = redoes ? total - counts.faulty : counts.left + counts.cut;
  const resend = (row: number) => start([row], `Row ${row} may have taken effect. Have you checked that it did not?`);
  return (
    <>
      <div class="row">
        <h1>
          <a href={linkTo('batches')}>Batches</a> / {batch.file}
        </h1>
        <span role="status">
          <BatchBadge batch={batch} />
        </span>
      </div>
      <section class="card stack" aria-label="Set-up">
        {isRunning ? (
          <p>For each row: {batch.job}</p>
        ) : (
          <PlanFields batch={batch} planning={planning} scripts={scripts} about={about} />
        )}
        <SettingsNotices settings={planning.settings} error={error} />
        <Notice>{!error && batch.error && plainWords(batch.error)}</Notice>
        <Notice tone="warn">
          {phase === 'interrupted' && 'The server ended while this batch ran. It can go on, and no row is sent twice.'}
        </Notice>
        <div class="row">
          {isRunning ? (
            <button
              type="button"
              class="danger"
              onClick={() => attempt(() => api.call('POST /batches/:id/stop', { id }).then(reload))}
            >
              <Icon name="stop" /> Stop
            </button>
          ) : (
            <>
              <button
                type="button"
                class={batch.plan ? '' : 'primary'}
                disabled={left === 0}
                onClick={() => start('one', again)}
              >
                Try one row
              </button>
              <button
                type="button"
                class={batch.plan ? 'primary' : ''}
                disabled={left === 0}
                onClick={() => start('left', again)}
              >
                <Icon name="play" />{' '}
                {left === total - counts.faulty || left === 0 ? 'Run all rows' : `Run the ${counted(left, 'row')} left`}
              </button>
              {counts.failed > 0 && (
                <button type="button" onClick={() => start('failed', again)}>
                  <Icon name="undo" /> Retry {counted(counts.failed, 'failed row')}
                </button>
              )}
              <small class="grow">{!batch.plan && 'A row that you try is done for real, and is not done again.'}</small>
              {counts.done > 0 && (
                <button
                  type="button"
                  class="quiet"
                  onClick={() => start('anew', 'Forget the results and do every row again, even those that are done?')}
                >
                  Start over
                </button>
              )}
              <button type="button" class="quiet" onClick={() => attempt(remove)}>
                Delete
              </button>
            </>
          )}
        </div>
      </section>
      <BatchRows batch={batch} query={query} resend={isRunning ? undefined : resend} />
    </>
  );
}

export function BatchPage({ id, query }: { id: string; query: Place['query'] }) {
  const [isFollowing, setFollowing] = useState(false);
  const status = Object.hasOwn(ROW_STATUSES, query.status ?? '') ? (query.status as RowStatus) : undefined;
  const input = { id, status, page: Number(query.page) || undefined };
  const batch = useLoad('GET /batches/:id', input, { everyMs: isFollowing ? 500 : 5000 });
  const scripts = useLoad('GET /scripts', {});
  const about = useLoad('GET /about', {});
  useEffect(() => setFollowing(isAtWork(batch.data)), [isAtWork(batch.data)]);
  const all = {
    ...batch,
    data: batch.data && scripts.data && about.data && { batch: batch.data, scripts: scripts.data, about: about.data },
    error: batch.error ?? scripts.error ?? about.error,
    reload() {
      for (const one of [batch, scripts, about]) one.reload();
    },
  };
  return (
    <div class="page stack">
      <Loaded from={all}>{(data) => <Body {...data} query={query} reload={batch.reload} />}</Loaded>
    </div>
  );
}
