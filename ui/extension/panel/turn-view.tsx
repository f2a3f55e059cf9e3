import type { Entry, Outcome } from '../../../src/server/panel/protocol.ts';
import { Busy, StatusBadge } from '../../shared/feedback.tsx';
import { counted, price, tokensOf } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { answerOf } from '../../shared/plain-words.ts';
import { QuestionCard } from '../../shared/question.tsx';
import type { Turn } from '../stored.ts';
import { askWorker, ownWindow } from './hooks.ts';
import { ScriptView } from './script-view.tsx';

interface TurnProps {
  turn: Turn;
  isLatest: boolean;
  profile: string;
}

function Line({ entry: { kind, text, detail, ok }, isRunning }: { entry: Entry; isRunning: boolean }) {
  if (kind === 'user') return <li class="said">{text}</li>;
  if (kind !== 'call') return <li class={kind}>{text}</li>;
  const isCut = ok === undefined && !isRunning;
  return (
    <li class={ok === false ? 'call failed' : isCut ? 'call cut' : 'call'} title={detail}>
      {ok === undefined && isRunning ? (
        <span class="spinner" />
      ) : (
        <Icon name={isCut ? 'warning' : ok ? 'check' : 'cross'} />
      )}
      <span>
        {ok === false && <span class="unseen">Failed: </span>}
        {text}
      </span>
      {ok === false && <p class="effect">{detail}</p>}
      {isCut && <p class="effect">Cut short: it may or may not have happened.</p>}
    </li>
  );
}

function Ending({ outcome: { status, answer, steps, usage, script } }: { outcome: Outcome }) {
  const figures = [
    steps && counted(steps, 'step'),
    usage && `${tokensOf(usage)} tokens`,
    usage?.cost && price(usage.cost),
  ];
  return (
    <div class="ending">
      <p class="answer">{answerOf({ status, answer })}</p>
      {script && <ScriptView script={script} />}
      <p class="row muted">
        <StatusBadge status={status} />
        {figures.filter(Boolean).join(' · ')}
      </p>
    </div>
  );
}

function Waiting({ turn: { progress, entries, isRecording } }: { turn: Turn }) {
  const { phase = 'starting', notice, question } = progress ?? {};
  if (question) {
    const send = (answer: string | boolean) => askWorker({ type: 'answer', question: question.id, answer });
    return <QuestionCard key={question.id} question={question} send={send} />;
  }
  if (phase === 'starting') return <Busy>{notice ?? 'Starting'}</Busy>;
  if (isRecording) return <Busy>Recording. Do the job in the tab. Select a text there to mark it.</Busy>;
  if (notice) return <Busy>{notice}</Busy>;
  if (phase === 'paused') return <p class="muted">Paused from the studio.</p>;
  return entries.some(({ kind, ok }) => kind === 'call' && ok === undefined) ? null : <Busy>Thinking</Busy>;
}

function Unread({ turn: { unread = [], outcome }, isLatest, profile }: TurnProps) {
  if (unread.length === 0) return null;
  const send = async () =>
    askWorker({ type: 'say', text: unread.join('\n'), windowId: await ownWindow(), profile: profile || undefined });
  return (
    <>
      {unread.map((text, index) => (
        <p key={index} class="said">
          {text}
        </p>
      ))}
      <p class="where">{outcome ? 'The task ended before Errand read this.' : 'Not read yet'}</p>
      {outcome && isLatest && (
        <button type="button" onClick={send}>
          Send it as a new task
        </button>
      )}
    </>
  );
}

/** The latest turn shows its steps, and earlier ones fold them away. */
export function TurnView({ turn, isLatest, profile }: TurnProps) {
  const { task, page, selection, entries, outcome } = turn;
  const lines = entries.length > 0 && (
    <ol class="entries">
      {entries.map((entry, index) => (
        <Line key={index} entry={entry} isRunning={!outcome} />
      ))}
    </ol>
  );
  return (
    <article class="turn">
      <div class="said">
        {selection && <blockquote>{selection.text}</blockquote>}
        {turn.isRecording ? `Record${task && `: ${task}`}` : task}
      </div>
      {page && <p class="where">in {page}</p>}
      {isLatest || !lines ? (
        lines
      ) : (
        <details>
          <summary>Steps</summary>
          {lines}
        </details>
      )}
      {outcome ? <Ending outcome={outcome} /> : <Waiting turn={turn} />}
      <Unread turn={turn} isLatest={isLatest} profile={profile} />
    </article>
  );
}
