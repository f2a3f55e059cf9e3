import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import { QuestionCard } from '../../shared/question.tsx';
import { eventsOf, type RunState, scriptOf } from '../../shared/run-view.ts';
import { useAction } from '../../shared/use-action.ts';
import type { WatchedRun } from '../../shared/watch-run.ts';
import { CopyButton } from '../parts/take-away.tsx';
import { amend, goTo, linkTo } from '../place.ts';
import { api } from '../session.ts';
import { keep, useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { Answer, textToCopy } from './answer.tsx';
import { draftLike, draftName } from './run-form.tsx';

type Typed = ReturnType<typeof useKept<string>>;

interface SayProps {
  label: string;
  verb: string;
  optional?: boolean;
  typed: Typed;
  send(text: string): Promise<unknown>;
}

/** The text stays until it has been sent, and so does whatever was typed after it. */
function Say({ label, verb, optional, typed: [text, setText], send }: SayProps) {
  const { busy, error, submit } = useAction();
  const sent = () => setText((now) => (now.startsWith(text) ? now.slice(text.length) : now) || undefined);
  return (
    <form class="stack" onSubmit={submit(() => send(text.trim()).then(sent))}>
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

function Rating({ run, ended }: { run: string; ended: number | undefined }) {
  const outcome = useLoad('GET /runs/:run/outcome', { run });
  const { error, attempt } = useAction();
  const button = (rating: 'good' | 'bad', label: string) => (
    <button
      type="button"
      class={rating}
      aria-pressed={outcome.data?.rating === rating}
      onClick={() => attempt(() => api.call('POST /runs/:run/outcome', { run, rating, ended }).then(outcome.reload))}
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

interface Props {
  run: string;
  view: WatchedRun;
  state: RunState;
}

const Said = ({ texts }: { texts: string[] }) => (
  <>
    {texts.map((text, index) => (
      <p key={index} class="remark info">
        <b>You</b> {text}
      </p>
    ))}
  </>
);

function Ended({ run, view, state: { error, unheard = [] }, typed }: Props & { typed: Typed }) {
  const { result, started } = view;
  const earlier = useLoad('GET /runs/:run/settings', { run });
  const [text, setText] = typed;
  const isDone = result?.status === 'done';
  const sidePanel = earlier.data?.sidePanel;
  const canResume = !isDone && !sidePanel && !['hand', 'person'].includes(started?.model ?? '');
  const unread = canResume ? unheard : [...unheard, text.trim()].filter(Boolean);
  const resume = (more: string) => {
    const message = [...unheard, more].join('\n').trim() || undefined;
    return api.call('POST /runs/:run/resume', { run, message }).then(view.rewatch);
  };
  const askAnew = () => {
    keep(draftName(run), { ...draftLike(earlier.data), task: unread.join('\n') });
    setText(undefined);
    goTo('run', { like: run });
  };
  return (
    <div class="footer">
      {result && <Answer result={result} />}
      <Notice>{error && plainWords(error)}</Notice>
      {unread.length > 0 && (
        <div class="notice warn stack" role="status">
          <p>The run ended before the agent read this{canResume && '. Resume gives it to the agent'}:</p>
          <Said texts={unread} />
          {!canResume && (
            <button type="button" onClick={askAnew}>
              Make it a new task
            </button>
          )}
        </div>
      )}
      {canResume && <Say label="A message, if any" verb="Resume" optional typed={typed} send={resume} />}
      {!isDone && sidePanel && (
        <small>
          This run worked in your own browser, where you are signed in. Ask the side panel to go on with it.
        </small>
      )}
      {result && (
        <div class="row">
          <CopyButton text={textToCopy(result)}>Copy the answer</CopyButton>
          {isDone && (
            <a class="button" href={linkTo('scripts', { from: run })}>
              {result.mended ? 'Save the repaired script' : 'Save as a script'}
            </a>
          )}
          <a class="button" href={linkTo('compare', { suite: 'new', run })}>
            Add to a suite
          </a>
        </div>
      )}
      {result && <Rating run={run} ended={view.at} />}
    </div>
  );
}

/** Under the steps: what the run asks or has answered, and what can be said to it. */
export function RunFooter({ behind, ...props }: Props & { behind: boolean }) {
  const { run, view, state } = props;
  const { phase, question, notice, unheard = [] } = state;
  // A message that is being written or sent as the run ends must outlast the box that it is in.
  const typed = useKept(`message:${run}`, '');
  if (phase === 'ended') return <Ended {...props} typed={typed} />;
  const isScript = scriptOf(view) && !view.steps.some((step) => eventsOf(step, 'misfit').length > 0);
  return (
    <div class="footer">
      {behind && (
        <button type="button" onClick={() => amend({ step: undefined })}>
          Follow the latest step
        </button>
      )}
      {phase !== 'starting' && <Notice tone="warn">{notice}</Notice>}
      {question && (
        <QuestionCard
          key={question.id}
          question={question}
          send={(answer) => api.call('POST /runs/:run/answer', { run, question: question.id, answer })}
        />
      )}
      {unheard.length > 0 && (
        <div class="stack" role="status">
          <Said texts={unheard} />
          <small>The agent will get it before it sends anything more.</small>
        </div>
      )}
      {phase === 'elsewhere' && <small>Another process started this run. Steer or stop it there.</small>}
      {phase !== 'elsewhere' && !isScript && (
        <Say
          label="Tell the agent something"
          verb="Send"
          typed={typed}
          send={(text) => api.call('POST /runs/:run/steer', { run, text })}
        />
      )}
    </div>
  );
}
