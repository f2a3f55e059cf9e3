import { useEffect, useRef, useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { isOpenToUs } from '../pages.ts';
import { store, type Turn } from '../stored.ts';
import { askWorker, ownWindow, useActivePage } from './hooks.ts';

const MAX_CHARACTERS = 100_000;

function ActiveTab({ serverPort }: { serverPort: number }) {
  const page = useActivePage();
  if (!page) return null;
  if (!isOpenToUs(page.url, serverPort)) {
    return <p class="tab">This page is closed to Errand. A task will get a new tab.</p>;
  }
  return (
    <p class="tab one-line" title={page.url}>
      <Icon name="file" /> <span class="unseen">Active tab: </span>
      {page.title || page.url}
    </p>
  );
}

interface Props {
  running: Turn | undefined;
  isOffline: boolean;
  serverPort: number;
  profile: string;
  profiles: string[];
}

/** What is typed starts a task, steers the one that runs, or answers its question. */
export function Composer({ running, isOffline, serverPort, profile, profiles }: Props) {
  const [text, setText] = useState('');
  const { error, submit } = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  const question = running?.progress?.question;
  const isRecording = running?.isRecording;
  const canSend = text.trim() !== '' && !isOffline && !isRecording;
  useEffect(() => {
    if (!question) field.current?.focus();
  }, [question?.id, running?.id]);

  const send = submit(async () => {
    if (!canSend) return;
    if (text.length > MAX_CHARACTERS) throw new Error('That is over the limit of 100,000 characters.');
    if (question?.kind === 'ask') await askWorker({ type: 'answer', question: question.id, answer: text });
    else
      await askWorker({ type: 'say', text: text.trim(), windowId: await ownWindow(), profile: profile || undefined });
    setText((now) => (now === text ? '' : now));
  });
  const record = submit(async () => {
    await askWorker({
      type: 'say',
      text: text.trim(),
      windowId: await ownWindow(),
      profile: undefined,
      isRecording: true,
    });
    setText('');
  });
  return (
    <form class="composer" onSubmit={send}>
      <Notice>{error}</Notice>
      {!running && <ActiveTab serverPort={serverPort} />}
      <textarea
        ref={field}
        aria-label="Message"
        placeholder={running ? 'Add something to the task' : 'What should Errand do?'}
        hidden={isRecording}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
      />
      <div class="row">
        <select
          aria-label="Profile"
          disabled={running !== undefined}
          value={profile}
          onChange={(event) => store({ profile: event.currentTarget.value })}
        >
          <option value="">Usual profile</option>
          {[...new Set([...profiles, profile])].filter(Boolean).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <span class="grow" />
        {running && (
          <button type="button" class="danger" title="Esc" onClick={() => askWorker({ type: 'stop' })}>
            <Icon name="stop" />
            {isRecording ? 'Finish' : 'Stop'}
          </button>
        )}
        {!running && (
          <button
            type="button"
            title="Do the job yourself, and get a script. What you have typed here becomes its task."
            disabled={isOffline}
            onClick={record}
          >
            <Icon name="record" />
            Record
          </button>
        )}
        <button type="submit" class="primary" aria-label="Send" title="Send (Enter)" disabled={!canSend}>
          <Icon name="send" />
        </button>
      </div>
    </form>
  );
}
