import type { Entry, Outcome } from '../../../src/server/panel/protocol.ts';
import { Busy, StatusBadge } from '../../shared/feedback.tsx';
import { counted, price, tokensOf } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { QuestionCard } from '../../shared/question.tsx';
import type { Turn } from '../stored.ts';
import { askWorker } from './hooks.ts';
import { ScriptView } from './script-view.tsx';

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

function Ending({ outcome: { status, answer, steps, usage, script, run } }: { outcome: Outcome }) {
  const figures = [
    steps && counted(steps, 'step'),
    usage && `${tokensOf(usage)} tokens`,
    usage?.cost && price(usage.cost),
  ];
  return (
    <div class="ending">
      <p class="answer">{answer}</p>
      {script && run && <ScriptView script={script} run={run} />}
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
  if (phase === 'paused') return <p class="muted">Paused from the studio.</p>;
  return entries.some(({ kind, ok }) => kind === 'call' && ok === undefined) ? null : <Busy>Thinking</Busy>;
}

/** The latest turn shows its steps, and earlier ones fold them away. */
export function TurnView({ turn, isLatest }: { turn: Turn; isLatest: boolean }) {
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
    </article>
  );
}
