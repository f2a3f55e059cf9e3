import { useId } from 'preact/hooks';
import type { InputOf, ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { labelOf } from '../../shared/plain-words.ts';
import { Choice, Field } from '../parts/field.tsx';
import { once } from '../parts/once.ts';
import { linkTo } from '../place.ts';

type Sent = InputOf<'PUT /saved-suites/:name'>['tasks'][number];
type Check = Sent['checks'][number];

/** A task as it is being edited. `seen` is what the run that it was made from showed. */
export type Task = Sent & { settings?: string[]; script?: string; seen?: ReplyOf<'GET /runs/:run/task'>['seen'] };

const SUBJECTS = { answer: 'The answer', screen: 'The last screen', url: 'The last address' };
const TESTS = { contains: 'contains', not: 'does not contain', equals: 'is exactly', matches: 'fits the pattern' };

const KINDS: (readonly [string, string])[] = [
  ...Object.entries(SUBJECTS).flatMap(([on, subject]) =>
    Object.entries(TESTS).map(([how, test]) => [`${on} ${how}`, `${subject} ${test}`] as const),
  ),
  ['status contains', 'The run ends as'],
  ['maxSteps contains', 'The steps are at most'],
  ['judge contains', 'A model finds it true that'],
];

const ENDINGS = [
  ['done', 'done'],
  ['failed', 'failed: it could not be done'],
  ['needs_user', 'needing you'],
  ['stopped', 'stopped'],
] as const;

export const BLANK_CHECK: Check = { on: 'answer', how: 'contains', value: '' };

type Typed = { currentTarget: HTMLInputElement };

function CheckRow(props: { check: Check; number: number; texts: string[] | undefined; onChange(check?: Check): void }) {
  const { check, number, texts, onChange } = props;
  const { on, how = 'contains', value } = check;
  const choose = (kind: string) => {
    const [next, test] = kind.split(' ') as [Check['on'], Check['how']];
    const isOtherKind = [on, next].some((one) => one === 'status' || one === 'maxSteps');
    onChange({ on: next, how: test, value: next === 'status' ? 'done' : isOtherKind ? '' : value });
  };
  const label = `Value of check ${number}`;
  return (
    <div class="row end check-row">
      <Choice label={`Check ${number}`} options={KINDS} value={`${on} ${how}`} onChange={choose} />
      {on === 'status' ? (
        <Choice
          label={label}
          options={ENDINGS}
          value={value}
          onChange={(next) => onChange({ ...check, value: next })}
        />
      ) : (
        <Field
          label={label}
          required
          inputMode={on === 'maxSteps' ? 'numeric' : undefined}
          value={value}
          suggestions={on === 'screen' ? texts : undefined}
          onInput={({ currentTarget }: Typed) => onChange({ ...check, value: currentTarget.value })}
        />
      )}
      <button type="button" class="quiet" aria-label={`Remove check ${number}`} onClick={once(() => onChange())}>
        <Icon name="cross" />
      </button>
    </div>
  );
}

const Origin = ({ run, seen }: Required<Pick<Task, 'run' | 'seen'>>) => (
  <>
    <small class="answered">
      <a href={linkTo('history', { run })}>The run</a> ended with: {seen.answer}
    </small>
    <Notice tone="warn">
      {[
        !seen.wentWell && 'That run did not go well, so say yourself what a good one would show.',
        seen.sends && 'It sent something to the site. A comparison does that again, for real, once for each variant.',
        seen.asks && 'It asks before a form is sent. Nobody is asked in a comparison, so such a run ends there.',
      ]
        .filter(Boolean)
        .join('\n')}
    </Notice>
  </>
);

/** `onChange` with nothing removes it. */
export function TaskCard({ task, number, onChange }: { task: Task; number: number; onChange(task?: Task): void }) {
  const { checks, run, seen, script, settings = [] } = task;
  const id = useId();
  const put = (index: number, check?: Check) =>
    onChange({ ...task, checks: checks.flatMap((one, place) => (place === index ? (check ?? []) : one)) });
  return (
    <section class="card stack" aria-label={`Task ${number}`}>
      <div class="row">
        <h2 class="grow">
          <label for={id}>Task {number}</label>
        </h2>
        <button type="button" class="quiet" onClick={once(() => onChange())}>
          Remove task {number}
        </button>
      </div>
      <textarea
        id={id}
        rows={2}
        required
        disabled={Boolean(script)}
        value={script ? `Plays the script ${script}` : task.task}
        onInput={({ currentTarget }) => onChange({ ...task, task: currentTarget.value })}
      />
      <Field
        label="Start address"
        value={task.url ?? ''}
        onInput={({ currentTarget }: Typed) => onChange({ ...task, url: currentTarget.value })}
      />
      {settings.length > 0 && <small>It has its own settings for: {settings.map(labelOf).join('; ')}.</small>}
      {run && seen && <Origin run={run} seen={seen} />}
      {checks.map((check, index) => (
        <CheckRow
          key={index}
          check={check}
          number={index + 1}
          texts={seen?.texts}
          onChange={(next) => put(index, next)}
        />
      ))}
      <div class="row">
        <button type="button" onClick={() => onChange({ ...task, checks: [...checks, BLANK_CHECK] })}>
          <Icon name="plus" /> Add a check
        </button>
      </div>
    </section>
  );
}
