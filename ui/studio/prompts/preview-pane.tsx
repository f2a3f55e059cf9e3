import { useRef } from 'preact/hooks';
import type { InputOf, ReplyOf } from '../../shared/api.ts';
import { Empty, Notice } from '../../shared/feedback.tsx';
import { Chat } from '../parts/chat.tsx';
import { Diff } from '../parts/diff.tsx';
import { Choice } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { amend, linkTo, type Place } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { useAskAgain } from './ask-again.tsx';

const RUNS_OFFERED = 50;

const NeedsRun = () => (
  <Empty title="This needs a recorded step">
    Choose a run above, or <a href={linkTo('run')}>start one</a>.
  </Empty>
);

interface Props {
  query: Place['query'];
  input: InputOf<'POST /prompt/check'> | undefined;
  /** The file that is being edited. */
  path: string | undefined;
  restMs: number;
}

export function PreviewPane({ query, input, path, restMs }: Props) {
  const { run, tab } = query;
  const step = query.step ?? '1';
  const request = query.request === undefined ? undefined : Number(query.request);
  const { data: runs = [] } = useLoad('GET /runs', { limit: RUNS_OFFERED });
  const { data: requests = [] } = useLoad('GET /runs/:run/steps/:step/requests', run ? { run, step } : undefined);
  const onStep = input && { ...input, step, request };
  const preview = useLoad('POST /prompt/preview', onStep, { afterMs: restMs });
  // A template is broken for a moment whenever a tag is being typed, so the last rendering of this step stays.
  const lastGood = useRef<{ of: string; data: typeof preview.data }>(null);
  const of = JSON.stringify([path, run, step, request, query.profile, query.variant]);
  if (preview.data && !preview.stale) lastGood.current = { of, data: preview.data };
  const data = lastGood.current?.of === of ? lastGood.current.data : undefined;
  const shown = { ...preview, data, error: preview.stale ? undefined : preview.error };
  const askAgain = useAskAgain();
  const options = runs.map((one) => [one.run, one.task.slice(0, 60)] as const);
  if (run && !runs.some((one) => one.run === run)) options.push([run, run]);

  const rendered = ({ chat }: ReplyOf<'POST /prompt/preview'>) => (
    <div class="stack">
      {!preview.stale && !preview.error && !chat.some(({ parts }) => parts.some(({ file }) => file === path)) && (
        <Notice tone="plain">
          This file writes nothing in this request. If it should, choose a step that uses it.
        </Notice>
      )}
      <Chat
        key={path}
        chat={chat}
        file={path}
        editLink={(name) => linkTo('prompts', { ...query, name, into: undefined, match: undefined })}
      />
    </div>
  );
  const changes = ({ diff }: ReplyOf<'POST /prompt/preview'>) =>
    diff ? <Diff text={diff} /> : <Empty title="Nothing differs">The model would get exactly what the run sent.</Empty>;
  return (
    <section class="pane" aria-label="Preview">
      <div class="toolbar">
        <Choice
          inline
          label="Preview on"
          options={[['', 'an empty first step'], ...options]}
          value={run ?? ''}
          onChange={(value) => amend({ run: value, step: undefined, request: undefined, into: undefined })}
        />
        {run && (
          <label class="field inline step-number">
            Step
            <input
              type="number"
              min={0}
              max={runs.find((one) => one.run === run)?.steps}
              value={step}
              onChange={({ currentTarget }) => amend({ step: currentTarget.value, request: undefined })}
            />
          </label>
        )}
        {requests.length > 1 && (
          <Choice
            inline
            label="Request"
            options={requests.map(({ role }, index) => [`${index}`, `${index + 1}. ${role}`])}
            value={`${
              request ??
              Math.max(
                0,
                requests.findIndex(({ role }) => role === 'agent'),
              )
            }`}
            onChange={(value) => amend({ request: value })}
          />
        )}
      </div>
      <Tabs
        label="Preview"
        chosen={tab}
        onChoose={(title) => amend({ tab: title })}
        tabs={{
          Request: () => <Loaded from={shown}>{rendered}</Loaded>,
          Changes: () => (run ? <Loaded from={shown}>{changes}</Loaded> : <NeedsRun />),
          'Ask again': () => (run ? onStep && askAgain({ ...onStep, run }) : <NeedsRun />),
        }}
      />
      {data && preview.error && <Notice tone="warn">The text has a fault, so this is its last preview.</Notice>}
    </section>
  );
}
