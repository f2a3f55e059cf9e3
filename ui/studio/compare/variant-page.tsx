import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { linkTo, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { Adoption } from './adoption.tsx';

export function VariantPage({ name }: { name: string }) {
  const loading = useLoad('GET /variants/:name', { name });
  // It is listed even while its prompts have a fault, and must then be open to editing.
  const variant = useLoad('GET /variants', {}).data?.find((one) => one.name === name);
  const { error, attempt } = useAction();
  const goTo = useGoTo();
  const remove = async (version: string) => {
    if (!confirm(`Delete the variant ${name}? Its comparisons stay.`)) return;
    await api.call('POST /variants/:name/remove', { name, version });
    goTo('compare', { tab: 'Variants' });
  };
  return (
    <>
      <div class="row">
        <h1 class="grow">{name}</h1>
        {variant && (
          <>
            <a class="button primary" href={linkTo('compare', { with: name })}>
              Compare it
            </a>
            <a class="button" href={linkTo('prompts', { variant: name, name: variant.prompts[0] })}>
              Edit
            </a>
            <button type="button" class="danger" onClick={() => attempt(() => remove(variant.version))}>
              Delete
            </button>
          </>
        )}
      </div>
      <Notice>{error}</Notice>
      <Adoption from={loading} />
    </>
  );
}
