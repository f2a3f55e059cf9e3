import { Tabs } from '../parts/tabs.tsx';
import { amend, linkTo, type Place } from '../place.ts';
import { EvaluationPage } from './evaluation-page.tsx';
import { ExperimentPage } from './experiment-page.tsx';
import { EvaluationForm, ExperimentForm } from './forms.tsx';
import { Evaluations, Experiments, Suites, Variants } from './listings.tsx';
import { SuitePage } from './suite-page.tsx';
import { VariantPage } from './variant-page.tsx';

/** One thing that has a page of its own, with the tab that lists it. */
function pageOf({ evaluation, experiment, variant, suite, edit, run }: Place['query']) {
  if (evaluation) return { tab: 'Comparisons', page: <EvaluationPage key={evaluation} id={evaluation} /> };
  if (experiment) return { tab: 'Experiments', page: <ExperimentPage key={experiment} name={experiment} /> };
  if (variant) return { tab: 'Variants', page: <VariantPage key={variant} name={variant} /> };
  return suite || edit ? { tab: 'Suites', page: <SuitePage key={edit} name={edit} run={run} /> } : undefined;
}

export function CompareView(query: Place['query']) {
  const one = pageOf(query);
  if (one) {
    return (
      <div class="page stack">
        <a class="back" href={linkTo('compare', { tab: one.tab })}>
          All {one.tab.toLowerCase()}
        </a>
        {one.page}
      </div>
    );
  }
  return (
    <div class="page stack">
      <h1>Compare</h1>
      <Tabs
        label="Compare"
        chosen={query.tab}
        onChoose={(tab) => amend({ tab })}
        tabs={{
          Comparisons: () => (
            <div class="stack">
              <p class="muted">Run the tasks of a suite under each variant, and learn which does better.</p>
              <EvaluationForm key={`${query.on} ${query.with}`} suite={query.on} variant={query.with} />
              <Evaluations />
            </div>
          ),
          Suites: () => <Suites />,
          Variants: () => <Variants />,
          Experiments: () => (
            <div class="stack">
              <p class="muted">Split real runs between variants. Your ratings of the runs decide.</p>
              <ExperimentForm />
              <Experiments />
            </div>
          ),
        }}
      />
    </div>
  );
}
