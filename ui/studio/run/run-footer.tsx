import { useState } from 'preact/hooks';
import type { RunResult } from '../../../src/core/events.ts';
import { Notice } from '../../shared/feedback.tsx';
import { counted } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { QuestionCard } from '../../shared/question.tsx';
import { eventsOf, type RunState, type RunView } from '../../shared/run-view.ts';
import { useAction } from '../../shared/use-action.ts';
import type { WatchedRun } from '../../shared/watch-run.ts';
import { amend } from '../place.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';

const TONES = { done: 'good', failed: 'bad', needs_user: 'warn', stopped: 'plain' } as const;

interface SayProps {
  label: string;
  verb: string;
  optional?: boolean;
  send(text: string): Promise<unknown>;
}

/** The text stays until it has been sent. */
function Say({ label, verb, optional, send }: SayProps) {
  const [text, setText] = useState('');
  const { busy, error, submit } = useAction();
  return (
    <form class="stack" onSubmit={submit(() => send(text.trim()).then(() => setText('')))}>
      <div class="row">
        <input
          class="grow"
          aria-label={label}
          placeholder={label}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" disabled={busy || !(optional || text.trim())}>
          {verb}
        </button>
      </div>
      <Notice>{error}</Notice>
    </form>
  );
}

function Steering({ run, view }: { run: string; view: RunView }) {
  const heard = view.steps.reduce((count, step) => count + eventsOf(step, 'steered').length, 0);
  const [sent, setSent] = useState(0);
  const steer = (text: string) =>
    api.call('POST /runs/:run/steer', { run, text }).then(() => setSent(Math.max(sent, heard) + 1));
  return (
    <>
      <Say label="Tell the agent something" verb="Send" send={steer} />
      {sent > heard && <small role="status">The agent will get it at its next step.</small>}
    </>
  );
}

function Rating({ run }: { run: string }) {
  const outcome = useLoad('GET /runs/:run/outcome', { run });
  const { error, attempt } = useAction();
  const button = (rating: 'good' | 'bad', label: string) => (
    <button
      type="button"
      class={rating}
      aria-pressed={outcome.data?.rating === rating}
      onClick={() => attempt(() => api.call('POST /runs/:run/outcome', { run, rating }).then(outcome.reload))}
    >
      <Icon name={rating === 'good' ? 'check' : 'cross'} /> {label}
    </button>
  );
  return (
    <div class="row">
      <span class="muted grow">Was that right?</span>
      {button('good', 'Good')}
      {button('bad', 'Bad')}
      <Notice>{error}</Notice>
    </div>
  );
}

const Answer = ({ result: { status, answer, data, missing, collected, downloads = [] } }: { result: RunResult }) => (
  <section class={`notice answer ${TONES[status]}`} aria-label="Answer" tabIndex={0}>
    {data === undefined ? <p>{answer}</p> : <pre>{JSON.stringify(data, null, 2)}</pre>}
    {missing && <small>Not found: {missing.join(', ')}</small>}
    {collected && (
      <small>
        Collected {counted(collected.count, 'row')}
        {collected.file && ` into ${collected.file}`}
      </small>
    )}
    {downloads.map((path) => (
      <small key={path}>Downloaded {path}</small>
    ))}
  </section>
);

/** Under the steps: what the run asks or has answered, and what can be said to it. */
export function RunFooter({
  run,
  view,
  state,
  behind,
}: {
  run: string;
  view: WatchedRun;
  state: RunState;
  behind: boolean;
}) {
  const { phase, question, error } = state;
  const { result } = view;
  if (phase === 'ended') {
    const resume = (message: string) =>
      api.call('POST /runs/:run/resume', { run, message: message || undefined }).then(view.rewatch);
    return (
      <div class="footer">
        {result && <Answer result={result} />}
        <Notice>{error}</Notice>
        {result?.status !== 'done' && <Say label="A message, if any" verb="Resume" optional send={resume} />}
        {result && <Rating run={run} />}
      </div>
    );
  }
  return (
    <div class="footer">
      {behind && (
        <button type="button" onClick={() => amend({ step: undefined })}>
          Follow the latest step
        </button>
      )}
      {question && (
        <QuestionCard
          key={question.id}
          question={question}
          send={(answer) => api.call('POST /runs/:run/answer', { run, question: question.id, answer })}
        />
      )}
      {phase === 'elsewhere' ? (
        <small>Another process started this run. Steer or stop it there.</small>
      ) : (
        <Steering run={run} view={view} />
      )}
    </div>
  );
}
