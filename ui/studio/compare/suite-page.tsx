import { useEffect, useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Empty, Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Loaded } from '../parts/loaded.tsx';
import { NameField } from '../parts/name-field.tsx';
import { amend, linkTo, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { keep, useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { PastRuns } from './past-runs.tsx';
import { BLANK_CHECK, type Task, TaskCard } from './task-card.tsx';

/** Fewer cannot tell two variants apart, however they differ. */
const TASKS_FOR_A_WINNER = 6;

type Saved = ReplyOf<'GET /saved-suites/:name'>;

/** `revision` is that of the file that the edit began from. */
interface Edit {
  name: string;
  revision?: string;
  tasks: Task[];
}

const keyOf = (name = ''): string => `suite:${name}`;

function OtherSuites({ run }: { run: string }) {
  const { data = [] } = useLoad('GET /saved-suites', {});
  if (data.length === 0) return null;
  return (
    <p class="row muted">
      Or add this run to:
      {data.map(({ name }) => (
        <a key={name} href={linkTo('compare', { edit: name, run })} onClick={() => keep(keyOf(), undefined)}>
          {name}
        </a>
      ))}
    </p>
  );
}

function Editor({ saved, run, reload }: { saved?: Saved; run: string | undefined; reload?(): void }) {
  const first: Edit = saved ?? { name: '', tasks: [] };
  const [edit, setEdit] = useKept(keyOf(saved?.name), first);
  const [coming, setComing] = useState<string[]>([]);
  const { busy, error, attempt, submit } = useAction();
  const adding = useAction();
  const goTo = useGoTo();
  const { name, revision, tasks } = edit;
  const setTasks = (change: (all: Task[]) => Task[]) => setEdit((now) => ({ ...now, tasks: change(now.tasks) }));

  const add = async (id: string) => {
    setComing((all) => [...all, id]);
    const made = await api
      .call('GET /runs/:run/task', { run: id })
      .finally(() => setComing((all) => all.filter((one) => one !== id)));
    const task = { ...made, checks: made.checks.length > 0 ? made.checks : [BLANK_CHECK] };
    setTasks((all) => (all.some((one) => one.run === id) ? all : [...all, task]));
  };
  const toggle = (id: string, isChosen: boolean) =>
    isChosen ? adding.attempt(() => add(id)) : setTasks((all) => all.filter((one) => one.run !== id));
  useEffect(() => void (run && toggle(run, true)), [run]);

  const save = async () => {
    const sent = tasks.map(({ index, run: from, task, url, checks }) => ({ index, run: from, task, url, checks }));
    const written = await api
      .call('PUT /saved-suites/:name', { name: name.trim(), revision, tasks: sent })
      .finally(reload);
    setEdit(undefined);
    goTo('compare', { on: written.file });
  };
  const remove = async (old: Saved) => {
    if (!confirm(`Delete the suite ${name}? Its comparisons stay.`)) return;
    await api.call('POST /saved-suites/:name/remove', { name, revision: old.revision });
    setEdit(undefined);
    goTo('compare', { tab: 'Suites' });
  };
  const discard = () => {
    setEdit(undefined);
    amend({ run: undefined });
  };
  return (
    <>
      <div class="row">
        <h1 class="grow">{saved ? saved.name : 'New suite'}</h1>
        {saved && (
          <button type="button" class="danger" onClick={() => attempt(() => remove(saved))}>
            Delete
          </button>
        )}
      </div>
      {!saved && run && tasks.every((one) => one.run === run) && <OtherSuites run={run} />}
      <div class="suite">
        <div class="stack">
          <Notice>{adding.error}</Notice>
          <PastRuns chosen={[...coming, ...tasks.flatMap((one) => one.run ?? [])]} onToggle={toggle} />
        </div>
        <form aria-label="Suite" onSubmit={submit(save)}>
          <fieldset class="stack" disabled={busy}>
            {!saved && (
              <NameField
                label="Name of the suite"
                placeholder="everyday"
                value={name}
                onInput={(typed) => setEdit((now) => ({ ...now, name: typed }))}
              />
            )}
            {tasks.length === 0 && (
              <Empty title="No tasks yet">
                Tick past runs. Each becomes a task, with checks taken from what it saw.
              </Empty>
            )}
            {tasks.map((task, index) => (
              <TaskCard
                key={index}
                task={task}
                number={index + 1}
                onChange={(next) =>
                  setTasks((all) => all.flatMap((one, place) => (place === index ? (next ?? []) : one)))
                }
              />
            ))}
            {tasks.length > 0 && tasks.length < TASKS_FOR_A_WINNER && (
              <small>A comparison can name a winner only with {TASKS_FOR_A_WINNER} tasks or more.</small>
            )}
            <Notice tone="warn">
              {saved &&
                revision !== saved.revision &&
                'The file has changed since this edit began. Discard the edit to see it.'}
            </Notice>
            <Notice>{error}</Notice>
            <div class="row">
              <button type="submit" class="primary" disabled={tasks.length === 0}>
                Save the suite
              </button>
              <button type="button" onClick={() => setTasks((all) => [...all, { task: '', checks: [BLANK_CHECK] }])}>
                <Icon name="plus" /> Write a task
              </button>
              {edit !== first && (
                <button type="button" class="quiet" onClick={discard}>
                  Discard
                </button>
              )}
            </div>
          </fieldset>
        </form>
      </div>
    </>
  );
}

/** A saved suite, or with no name a new one. `run` is added to it. */
export function SuitePage({ name, run }: { name: string | undefined; run: string | undefined }) {
  const saved = useLoad('GET /saved-suites/:name', name ? { name } : undefined);
  if (!name) return <Editor run={run} />;
  return <Loaded from={saved}>{(suite) => <Editor saved={suite} run={run} reload={saved.reload} />}</Loaded>;
}
