import { Empty, Notice } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Diff } from '../parts/diff.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { once } from '../parts/once.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { AddRule } from './add-rule.tsx';

export function Rules({ memory }: { memory: string }) {
  const rules = useLoad('GET /rules', { memory });
  const { busy, error, attempt } = useAction();
  const turn = (change: string, isUndone: boolean) =>
    busy ||
    attempt(() =>
      api.call(isUndone ? 'POST /rules/redo' : 'POST /rules/undo', { memory, change }).finally(rules.reload),
    );
  return (
    <Loaded from={rules}>
      {({ file, text, own, changes, undone }) => (
        <div class="halves">
          <div class="stack">
            <h2>Rules in force</h2>
            <p class="card prose">{text.trim()}</p>
            <small class="path">
              {own ? `The prompt’s rules, and then those in ${file}` : 'These are the default rules.'}
            </small>
            <AddRule memory={memory} rules={text} onSaved={rules.reload} />
          </div>
          <div class="stack">
            <h2>Changes</h2>
            <Notice>{error}</Notice>
            {changes.length + undone.length === 0 && (
              <Empty title="No rule has been added">Add one, and it can be taken back here.</Empty>
            )}
            {[...changes, ...undone]
              .sort((a, b) => b.time.localeCompare(a.time))
              .map((change) => {
                const { id, time, rule, diff } = change;
                const isUndone = undone.includes(change);
                return (
                  <article key={id} class="card stack" aria-label={rule}>
                    <div class="row">
                      <b class="grow">{isUndone ? <s>{rule}</s> : rule}</b>
                      <small>{isUndone ? 'Taken back' : when(time)}</small>
                      <button type="button" onClick={once(() => turn(id, isUndone))}>
                        <Icon name={isUndone ? 'plus' : 'undo'} /> {isUndone ? 'Redo' : 'Undo'}
                      </button>
                    </div>
                    {!isUndone && <Diff text={diff} />}
                  </article>
                );
              })}
          </div>
        </div>
      )}
    </Loaded>
  );
}
