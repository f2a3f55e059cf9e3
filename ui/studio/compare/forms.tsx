import { useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Check, Field, textOf } from '../parts/field.tsx';
import { goTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';

const MAX_VARIANTS = 20;

const variantsOf = ({ target }: Event): string[] =>
  new FormData(target as HTMLFormElement).getAll('variant').flatMap((value) => String(value).trim() || []);

function Variants() {
  const [count, setCount] = useState(2);
  const { data: about } = useLoad('GET /about', {});
  const suggestions = ['current', ...(about?.profiles ?? []), ...(about?.models ?? []), 'planned', 'code'];
  return (
    <>
      <div class="fields">
        {Array.from({ length: count }, (_, index) => (
          <Field
            key={index}
            label={`Variant ${String.fromCharCode(65 + index)}`}
            name="variant"
            defaultValue={index === 0 ? 'current' : ''}
            suggestions={suggestions}
          />
        ))}
      </div>
      <div class="row">
        <small class="grow">A prompt folder, profile, model, strategy or SETTING=VALUE.</small>
        <button type="button" class="quiet" disabled={count >= MAX_VARIANTS} onClick={() => setCount(count + 1)}>
          <Icon name="plus" /> Variant
        </button>
      </div>
    </>
  );
}

export function EvaluationForm() {
  const { data: suites } = useLoad('GET /suites', {});
  const { busy, error, submit } = useAction();
  const start = async (event: Event) => {
    const variants = variantsOf(event);
    const { id } = await api.call('POST /evaluations', {
      suite: textOf(event, 'suite'),
      compare: variants.join() === 'current' ? [] : variants,
      repeats: Number(textOf(event, 'repeats')) || undefined,
      cache: Boolean(textOf(event, 'cache')),
    });
    goTo('compare', { evaluation: id });
  };
  return (
    <form class="card stack" aria-label="New evaluation" onSubmit={submit(start)}>
      <div class="fields">
        <Field
          label="Suite file"
          name="suite"
          required
          placeholder={suites?.[0] ?? 'suite.yaml'}
          suggestions={suites}
        />
        <Field label="Repeats" name="repeats" type="number" min={1} placeholder="the suite’s" />
      </div>
      <Variants />
      <Notice>{error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          Evaluate
        </button>
        <Check label="Reuse cached replies" name="cache" on />
      </div>
    </form>
  );
}

export function ExperimentForm() {
  const { busy, error, submit } = useAction();
  const create = async (event: Event) => {
    const name = textOf(event, 'name');
    const weights = textOf(event, 'weights')
      .match(/[\d.]+/g)
      ?.map(Number);
    await api.call('POST /experiments', { name, variants: variantsOf(event), weights });
    goTo('compare', { experiment: name });
  };
  return (
    <form class="card stack" aria-label="New experiment" onSubmit={submit(create)}>
      <div class="fields">
        <Field label="Name" name="name" required />
        <Field
          label="Weights"
          name="weights"
          pattern="[\d.,%: ]+"
          title="A number for each variant, such as 90, 10"
          placeholder="equal, or such as 90, 10"
        />
      </div>
      <Variants />
      <Notice>{error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          Start the experiment
        </button>
      </div>
    </form>
  );
}
