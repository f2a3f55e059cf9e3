import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { api } from '../session.ts';
import type { Chosen } from '../settings/use-settings.ts';

/** A task that needs no site, sign-in or key of the user's own. */
export function Welcome({ fill }: { fill(sample: { task: string; chosen: Chosen }): void }) {
  const { error, attempt } = useAction();
  const sample = async () => {
    const { task, url } = await api.call('POST /demo', {});
    fill({ task, chosen: { url, surface: 'browser', memory: 'none', result: undefined } });
  };
  return (
    <section class="card welcome stack tight" aria-label="Welcome">
      <p>
        Say what you want done and where it starts. Errand opens a browser of its own, and you watch each step. To see
        how that goes, try it on a bike shop that runs on this machine, where nothing can be harmed.
      </p>
      <div>
        <button type="button" onClick={() => attempt(sample)}>
          Fill in a sample task
        </button>
      </div>
      <Notice>{error}</Notice>
    </section>
  );
}
