import { useState } from 'preact/hooks';
import { Empty } from '../../shared/feedback.tsx';
import { duration, figure, price } from '../../shared/format.ts';
import { labelOf } from '../../shared/plain-words.ts';
import { eventsOf, type RunView, type StepView } from '../../shared/run-view.ts';
import { StepEntries } from '../../shared/step-entries.tsx';
import { Chat } from '../parts/chat.tsx';
import { Choice } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { Reply } from '../parts/reply.tsx';
import { Table } from '../parts/table.tsx';
import { Tabs } from '../parts/tabs.tsx';
import { amend, linkTo } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { sharesOf } from './timeline.tsx';

const NoRequest = () => <Empty title="No model was asked in this step">Choose another step.</Empty>;

const Pairs = ({ pairs }: { pairs: [name: string, value: string][] }) => (
  <dl class="pairs">
    {pairs.map(([name, value], index) => (
      <div key={index}>
        <dt>{name}</dt>
        <dd>{value}</dd>
      </div>
    ))}
  </dl>
);

function Summary({ step }: { step: StepView }) {
  const replies = eventsOf(step, 'replied');
  const { model, calls, other } = sharesOf(step);
  const faults = eventsOf(step, 'recorded').flatMap(({ consoleErrors, failedRequests }) => [
    ...consoleErrors.map((text): [string, string] => ['Console error', text]),
    ...failedRequests.map(({ url, reason }): [string, string] => ['Failed request', `${url} (${reason})`]),
  ]);
  return (
    <div class="stack">
      <StepEntries step={step} />
      <h2 class="caption">Time</h2>
      <Pairs
        pairs={[
          ['Model', duration(model)],
          ['Calls', duration(calls)],
          ['Other', duration(other)],
        ]}
      />
      {replies.length > 0 && (
        <>
          <h2 class="caption">Tokens</h2>
          <Table
            label="Tokens"
            rows={replies}
            columns={[
              ['Role', ({ role }) => role],
              ['In', ({ usage }) => figure(usage.inputTokens), 'figure'],
              ['Cached', ({ usage }) => figure(usage.cachedTokens), 'figure'],
              ['Out', ({ usage }) => figure(usage.outputTokens), 'figure'],
              ['Cost', ({ usage }) => price(usage.cost), 'figure'],
            ]}
          />
        </>
      )}
      {faults.length > 0 && (
        <>
          <h2 class="caption">The page’s own faults</h2>
          <Pairs pairs={faults} />
        </>
      )}
    </div>
  );
}

function Prompt({ run, step }: { run: string; step: StepView }) {
  const roles = eventsOf(step, 'asked').map(({ role }) => role);
  const [chosen, setChosen] = useState('0');
  const request = Number(chosen) < roles.length ? Number(chosen) : 0;
  const requests = useLoad(
    'GET /runs/:run/steps/:step/requests',
    { run, step: step.number },
    { version: roles.length, afterMs: 60 },
  );
  if (roles.length === 0) return <NoRequest />;
  const editLink = (name: string) => linkTo('prompts', { name, run, step: step.number, request });
  return (
    <div class="stack" aria-busy={requests.stale}>
      {roles.length > 1 && (
        <Choice
          inline
          label="Request"
          options={roles.map((role, index) => [`${index}`, `${index + 1}. ${role}`])}
          value={`${request}`}
          onChange={setChosen}
        />
      )}
      <Loaded from={requests}>{(all) => <Chat chat={all[request]?.chat ?? []} editLink={editLink} />}</Loaded>
    </div>
  );
}

function Replies({ step }: { step: StepView }) {
  const replies = eventsOf(step, 'replied');
  if (eventsOf(step, 'asked').length === 0) return <NoRequest />;
  if (replies.length === 0) return <Empty title="No reply has come" />;
  return (
    <div class="stack">
      {replies.map((reply, index) => (
        <Reply key={index} title={reply.role} reply={reply} />
      ))}
    </div>
  );
}

function Setup({ run, view: { started } }: { run: string; view: RunView }) {
  const settings = Object.entries(started?.settings ?? {})
    .map(([name, value]): [string, string] => [
      labelOf(name),
      typeof value === 'string' ? value : JSON.stringify(value),
    ])
    .filter(([, value]) => value !== '[]' && value !== '{}');
  const began = new Date(started?.at ?? 0).toLocaleString();
  return (
    <Pairs
      pairs={[
        ['Task', started?.task ?? ''],
        ['Run', run],
        ['Began', began],
        ['Prompt version', started?.promptVersion ?? ''],
        ...settings,
      ]}
    />
  );
}

export const StepDetails = ({ run, view, step, tab }: { run: string; view: RunView; step: StepView; tab?: string }) => (
  <Tabs
    label={`Step ${step.number}`}
    chosen={tab}
    onChoose={(title) => amend({ tab: title })}
    tabs={{
      Step: () => <Summary step={step} />,
      Prompt: () => <Prompt run={run} step={step} />,
      Reply: () => <Replies step={step} />,
      'Screen text': () => (
        <pre>{eventsOf(step, 'observed')[0]?.screen ?? 'This step did not look at the screen.'}</pre>
      ),
      Settings: () => <Setup run={run} view={view} />,
    }}
  />
);
