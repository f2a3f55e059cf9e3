import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Field } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { linkTo, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { keep, useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { nameFrom, suggestedName } from './script-name.ts';

type Pair = [name: string, value: string];

function Form({ run, task }: { run: string; task: string }) {
  const [{ name, pairs }, setDraft] = useKept(`save:${run}`, { name: suggestedName(task), pairs: [] as Pair[] });
  const { busy, error, submit } = useAction();
  const goTo = useGoTo();
  const put = (next: Pair[]) => setDraft({ name, pairs: next });
  const save = async () => {
    const filled = pairs.filter((pair) => pair.some(Boolean));
    if (!filled.every((pair) => pair.every(Boolean)))
      throw new Error('Each value needs a name, and each name a value.');
    const parameters = Object.fromEntries(
      filled.map(([key, value]) => [key.trim().replace(/\s+/g, '_'), value.trim()]),
    );
    const saved = await api.call('POST /scripts', { name: nameFrom(name), run, parameters });
    keep(`save:${run}`, undefined);
    goTo('scripts', { name: saved.name });
  };
  return (
    <form class="card stack" noValidate onSubmit={submit(save)}>
      <a href={linkTo('history', { run })}>{task || 'The run'}</a>
      <Field
        label="Name"
        value={name}
        onInput={({ currentTarget }) => setDraft({ name: currentTarget.value, pairs })}
      />
      <p class="muted">
        What the run typed can be changed each time the script is played. Name any other value that changes too, such as
        a record that it clicked.
      </p>
      {pairs.map(([key, value], at) => (
        <div key={at} class="row end">
          <Field
            label={`Value ${at + 1}, as in the run`}
            value={value}
            onInput={({ currentTarget }) => put(pairs.with(at, [key, currentTarget.value]))}
          />
          <Field
            label={`Name of value ${at + 1}`}
            value={key}
            onInput={({ currentTarget }) => put(pairs.with(at, [currentTarget.value, value]))}
          />
        </div>
      ))}
      <Notice>{error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          Save the script
        </button>
        <button type="button" onClick={() => put([...pairs, ['', '']])}>
          <Icon name="plus" /> Name a value
        </button>
      </div>
    </form>
  );
}

export function SaveRun({ run }: { run: string }) {
  const summary = useLoad('GET /runs/:run', { run });
  return (
    <div class="page slim stack">
      <h1>Save a run as a script</h1>
      <Loaded from={summary}>{({ state }) => <Form run={run} task={state.task} />}</Loaded>
    </div>
  );
}
