import { useRef } from 'preact/hooks';
import { labelOf } from '../../shared/plain-words.ts';
import { Choice, Field, Tick } from '../parts/field.tsx';
import { linkTo } from '../place.ts';
import type { Script } from '../scripts/script-page.tsx';
import { ModelNote } from '../settings/model-note.tsx';
import { ResultFields } from '../settings/result-fields.tsx';
import {
  type About,
  Guards,
  Limits,
  ModelSetting,
  ProfileSetting,
  SignInSetting,
  TextSetting,
} from '../settings/setting-fields.tsx';
import type { Batch } from './batch-status.tsx';
import type { Planning } from './use-plan.ts';

const SAME = 'same';

function Mapping({
  batch: { columns, sample },
  planning: { draft, sources, change },
}: {
  batch: Batch;
  planning: Planning;
}) {
  const options = columns.map((column, at) => [`${at}`, `the column “${column}”`] as const);
  return sources.map(({ name, usual, source }) => {
    const put = (next: NonNullable<typeof source>) => change({ sources: { ...draft.sources, [name]: next } });
    const column = source && 'column' in source ? source.column : undefined;
    return (
      <div key={name} class="mapping">
        <Choice
          label={name}
          options={[...(source ? [] : [['', 'choose…'] as const]), ...options, [SAME, 'the same in every row']]}
          value={column === undefined ? (source ? SAME : '') : `${columns.indexOf(column)}`}
          onChange={(key) => put(key === SAME ? { value: usual } : { column: columns[Number(key)] ?? '' })}
        />
        {source && 'value' in source ? (
          <Field
            label={`Value of ${name}`}
            value={source.value}
            onInput={({ currentTarget }) => put({ value: currentTarget.value })}
          />
        ) : (
          <small>{column === undefined ? `The script has “${usual}”` : `First row: “${sample[column]}”`}</small>
        )}
      </div>
    );
  });
}

/** A script with no parameter for the record would do every row to the one that it was made with. */
function UnusedColumns({ batch: { columns }, planning: { sources } }: { batch: Batch; planning: Planning }) {
  const used = sources.map(({ source }) => source && 'column' in source && source.column);
  const unused = columns.filter((column) => !used.includes(column)).map((column) => `“${column}”`);
  return unused.length > 0 ? <small>The script does not get {unused.join(', ')} from the sheet.</small> : null;
}

function TaskField({ batch: { columns, sample }, planning: { draft, change } }: { batch: Batch; planning: Planning }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const insert = (column: string) => {
    const box = field.current;
    if (!box) return;
    box.setRangeText(`{{ ${column} }}`, box.selectionStart, box.selectionEnd, 'end');
    box.focus();
    change({ task: box.value });
  };
  const first = draft.task.replace(/\{\{([^{}]*)\}\}/g, (found, name: string) => sample[name.trim()] ?? found);
  return (
    <>
      <textarea
        ref={field}
        aria-label="Task for each row"
        rows={2}
        value={draft.task}
        placeholder={`Look up {{ ${columns[0]} }}`}
        onInput={({ currentTarget }) => change({ task: currentTarget.value })}
      />
      <div class="row">
        <small>Put in a column:</small>
        {columns.slice(0, 30).map((column) => (
          <button key={column} type="button" class="chip" onClick={() => insert(column)}>
            {column}
          </button>
        ))}
      </div>
      {first !== draft.task && <small>First row: {first}</small>}
    </>
  );
}

interface Props {
  batch: Batch;
  planning: Planning;
  scripts: Script[];
  about: About;
}

/** What is done for each row, and with which of its columns. */
export function PlanFields({ batch, planning, scripts, about }: Props) {
  const { draft, script, settings, change, chooseScript } = planning;
  const names = scripts.map(({ name }) => name);
  const number = (key: 'concurrency' | 'budget', placeholder: string) => (
    <Field
      label={labelOf(key)}
      type="number"
      step="any"
      placeholder={placeholder}
      value={draft[key]}
      onInput={({ currentTarget }) => change({ [key]: currentTarget.value })}
    />
  );
  const jobs = [...new Set([...names, draft.script])]
    .filter(Boolean)
    .map((name) => [name, `play the script ${name}`] as const);
  return (
    <>
      <div class="row end">
        <Choice
          label="For each row"
          options={[['', 'give the agent a task'], ...jobs]}
          value={draft.script}
          onChange={chooseScript}
        />
        {script && (
          <a class="button" href={linkTo('scripts', { name: script.name })}>
            Edit the script
          </a>
        )}
      </div>
      {draft.script ? <Mapping batch={batch} planning={planning} /> : <TaskField batch={batch} planning={planning} />}
      {draft.script && <UnusedColumns batch={batch} planning={planning} />}
      {!script?.url && <TextSetting settings={settings} of="url" placeholder="https://" />}
      <div class="fields">
        <SignInSetting settings={settings} about={about} />
        <Choice
          label={labelOf('signIn')}
          options={[['', 'none'], ...names]}
          value={draft.signIn}
          onChange={(signIn) => change({ signIn })}
        />
      </div>
      <details>
        <summary>More settings</summary>
        <div class="stack">
          <ResultFields settings={settings} />
          {script && <Tick label={labelOf('heal')} on={draft.heal} onChange={(heal) => change({ heal })} />}
          <div class="fields">
            <ModelSetting settings={settings} about={about} />
            <ProfileSetting settings={settings} about={about} />
            {number('concurrency', 'up to 4')}
            {number('budget', 'no limit')}
          </div>
          <Limits settings={settings} />
          <Guards settings={settings} />
        </div>
      </details>
      {(!script || draft.heal) && <ModelNote model={settings.shown('model')?.trim() || undefined} />}
    </>
  );
}
