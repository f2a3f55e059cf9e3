import { useState } from 'preact/hooks';
import { Empty, StatusBadge } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { Search } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { linkTo } from '../place.ts';
import { useLoad } from '../use-load.ts';

const RUNS_READ = 300;
const SHOWN = 50;

interface Props {
  chosen: string[];
  onToggle(run: string, isChosen: boolean): void;
}

/** The runs that can become tasks. A comparison makes many of one task, so only the latest of each is offered. */
export function PastRuns({ chosen, onToggle }: Props) {
  const [search, setSearch] = useState('');
  const runs = useLoad('GET /runs', { search, limit: RUNS_READ }, { afterMs: 200 });
  return (
    <section class="stack past-runs" aria-label="Past runs">
      <h2>Past runs</h2>
      <div class="row">
        <Search label="Search past runs" value={search} onInput={setSearch} />
      </div>
      <Loaded from={runs}>
        {(all) => {
          const ended = all.filter(({ status }) => status !== 'running');
          const offered = ended.filter(
            ({ run, task, answer }, index) =>
              chosen.includes(run) ||
              ended.findIndex((other) => other.task === task && other.answer === answer) === index,
          );
          if (offered.length === 0) {
            return (
              <Empty title={search ? 'No run fits' : 'No runs yet'}>
                <a href={linkTo('run')}>Run a task</a>, or write one here.
              </Empty>
            );
          }
          return (
            <div class="card">
              {offered.slice(0, SHOWN).map(({ run, task, status, started }) => (
                <label key={run}>
                  <input
                    type="checkbox"
                    checked={chosen.includes(run)}
                    onChange={({ currentTarget }) => onToggle(run, currentTarget.checked)}
                  />
                  <span>{task}</span>
                  <small>
                    <StatusBadge status={status} /> {when(started)}
                  </small>
                </label>
              ))}
              {offered.length > SHOWN && <small>These are the newest {SHOWN}. Search for the rest.</small>}
            </div>
          );
        }}
      </Loaded>
    </section>
  );
}
