import type { InputOf } from '../../shared/api.ts';
import type { Script } from '../scripts/script-page.tsx';
import { type Chosen, chosenFrom, useSettings } from '../settings/use-settings.ts';
import { useKept } from '../use-kept.ts';
import type { Batch } from './batch-status.tsx';

type Plan = InputOf<'POST /batches/:id/start'>['plan'];

/** Where a parameter's value comes from. */
type Source = { column: string } | { value: string };

/** With no script, the job is the task. */
interface Draft {
  script: string;
  task: string;
  sources: Record<string, Source>;
  signIn: string;
  heal: boolean;
  concurrency: string;
  budget: string;
  chosen: Chosen;
}

const plain = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** Rows cannot share a conversation, or a name to save a sign-in under. */
function chosenOf(script: Script | undefined): Chosen {
  const { saveAs: _saveAs, session: _session, ...settings } = script?.settings ?? { record: true };
  return chosenFrom(settings);
}

function draftOf({ plan }: Batch, script: Script | undefined): Draft {
  const columns = Object.entries(plan?.columns ?? {}).map(([name, column]) => [name, { column }]);
  const values = Object.entries(plan?.values ?? {}).map(([name, value]) => [name, { value }]);
  return {
    script: (plan ? plan.script : script?.name) ?? '',
    task: plan?.task ?? '',
    sources: Object.fromEntries([...columns, ...values]),
    signIn: plan?.signIn ?? '',
    heal: plan?.heal ?? false,
    concurrency: String(plan?.concurrency ?? ''),
    budget: String(plan?.budget ?? ''),
    chosen: plan ? chosenFrom(plan.settings) : chosenOf(script),
  };
}

export type Planning = ReturnType<typeof usePlan>;

/** A batch's set-up as it is being edited. It reaches the server with each start, so the rows get what is on show. */
export function usePlan(batch: Batch, scripts: Script[], linked: string | undefined) {
  const named = (name: string | undefined) => scripts.find((one) => one.name === name);
  const [draft, setDraft] = useKept(`batch:${batch.id}`, draftOf(batch, named(linked)));
  const change = (part: Partial<Draft>) => setDraft((before) => ({ ...before, ...part }));
  const settings = useSettings(draft.chosen, (next) =>
    setDraft((before) => ({ ...before, chosen: next(before.chosen) })),
  );
  const script = named(draft.script);
  // Nothing falls back on the script's own value unasked, or every row would get it.
  const sources = (script?.parameters ?? []).map(({ name, value = '' }) => {
    const column = batch.columns.find((one) => plain(one) === plain(name));
    const source: Source | undefined = draft.sources[name] ?? (column === undefined ? undefined : { column });
    return { name, usual: value, source };
  });
  const pairs = (kind: string) =>
    Object.fromEntries(
      sources.flatMap(({ name, source }) =>
        Object.entries(source ?? {}).flatMap(([key, text]) => (key === kind ? [[name, text]] : [])),
      ),
    );

  async function settle(): Promise<Plan> {
    const open = sources.find(({ source }) => !source);
    if (open) throw new Error(`Choose a column for “${open.name}”, or give it the same value in every row.`);
    if (script && Object.keys(pairs('column')).length === 0) {
      throw new Error(
        'No column is used, so every row would do the same. Choose a column for one of the script’s values.',
      );
    }
    return {
      ...(draft.script ? { script: draft.script } : { task: draft.task }),
      columns: pairs('column'),
      values: pairs('value'),
      signIn: draft.signIn || undefined,
      heal: Boolean(script) && draft.heal,
      concurrency: draft.concurrency ? Number(draft.concurrency) : undefined,
      budget: draft.budget ? Number(draft.budget) : undefined,
      settings: await settings.settle(),
    };
  }

  return {
    draft,
    script,
    sources,
    settings,
    change,
    settle,
    chooseScript: (name: string) => change({ script: name, sources: {}, chosen: chosenOf(named(name)) }),
    /** Another value for every row makes them other rows. */
    redoesRows: Object.entries(pairs('value')).some(([name, value]) => (batch.plan?.values[name] ?? value) !== value),
  };
}
