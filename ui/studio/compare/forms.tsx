import { useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Check, Choice, Field, textOf } from '../parts/field.tsx';
import { NameField } from '../parts/name-field.tsx';
import { linkTo, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { type Chosen, namesOf, VariantFields } from './variant-fields.tsx';

const BY_PATH = '?';

/** Until the user chooses, the present prompts stand against this variant, or else against the only saved one. */
function useVariants(wanted?: string) {
  const { data: saved = [] } = useLoad('GET /variants', {});
  const [chosen, setChosen] = useState<Chosen[]>();
  const rival = wanted ?? (saved.length === 1 ? saved[0]?.name : '');
  return [chosen ?? [{ choice: 'current' }, { choice: rival ?? '' }], setChosen] as const;
}

export function EvaluationForm({ suite: wanted, variant }: { suite: string | undefined; variant: string | undefined }) {
  const { data: about } = useLoad('GET /about', {});
  const { data: found } = useLoad('GET /suites', {});
  const { data: saved } = useLoad('GET /saved-suites', {});
  const [picked, setPicked] = useState(wanted);
  const [variants, setVariants] = useVariants(variant);
  const { busy, error, submit } = useAction();
  const goTo = useGoTo();
  const suites = new Map([...(saved ?? []).map(({ file, name }) => [file, name] as const)]);
  for (const file of found ?? []) if (!suites.has(file)) suites.set(file, file);
  const suite = picked ?? [...suites.keys()][0] ?? '';
  const start = async (event: Event) => {
    const compare = namesOf(variants);
    const { id } = await api.call('POST /evaluations', {
      suite: suite === BY_PATH ? textOf(event, 'path') : suite,
      compare: compare.join() === 'current' ? [] : compare,
      model: textOf(event, 'model') || undefined,
      repeats: Number(textOf(event, 'repeats')) || undefined,
      cache: Boolean(textOf(event, 'cache')),
      restart: true,
    });
    goTo('compare', { evaluation: id });
  };
  return (
    <form class="card stack" aria-label="New comparison" onSubmit={submit(start)}>
      {found && saved && suites.size === 0 && (
        <Notice tone="info">
          There is no suite yet. <a href={linkTo('compare', { suite: 'new' })}>Make one from your past runs.</a>
        </Notice>
      )}
      <div class="fields">
        <Choice
          label="Suite"
          options={[
            ...(suites.has(suite) || suite === BY_PATH ? [] : [[suite, suite || 'none'] as const]),
            ...suites,
            [BY_PATH, 'another file…'],
          ]}
          value={suite}
          onChange={setPicked}
        />
        {suite === BY_PATH && <Field label="Path of the suite" name="path" required placeholder="suites/shop.mjs" />}
        <Field label="Model" name="model" placeholder={about?.defaults.model} suggestions={about?.models} />
        <Field label="Repeats" name="repeats" type="number" min={1} max={100} placeholder="the suite’s" />
      </div>
      <VariantFields chosen={variants} onChange={setVariants} />
      <Notice>{error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={busy || !suite}>
          {namesOf(variants).some((name) => name !== 'current') ? 'Compare' : 'Run the suite'}
        </button>
        <Check label="Reuse the model’s earlier replies to the same requests" name="cache" on />
      </div>
    </form>
  );
}

export function ExperimentForm() {
  const [variants, setVariants] = useVariants();
  const { busy, error, submit } = useAction();
  const goTo = useGoTo();
  const create = async (event: Event) => {
    const name = textOf(event, 'name');
    const weights = new FormData(event.target as HTMLFormElement).getAll('weight').map(Number);
    await api.call('POST /experiments', { name, variants: namesOf(variants), weights });
    goTo('compare', { experiment: name });
  };
  return (
    <form class="card stack" aria-label="New experiment" onSubmit={submit(create)}>
      <NameField label="Name" placeholder="shorter-answers" />
      <VariantFields
        chosen={variants}
        onChange={setVariants}
        beside={(letter) => (
          <Field
            label={`Share of ${letter}`}
            name="weight"
            type="number"
            min={0.01}
            step="any"
            required
            defaultValue="50"
          />
        )}
      />
      <Notice>{error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          Start the experiment
        </button>
      </div>
    </form>
  );
}
