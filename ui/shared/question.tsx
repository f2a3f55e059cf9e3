import { useEffect, useId, useRef, useState } from 'preact/hooks';
import type { Question } from '../../src/server/schemas.ts';
import { Notice } from './feedback.tsx';
import { useAction } from './use-action.ts';

/** What a run waits for: a yes or no, an answer, or the person's own hand on the screen. Key it by the question's id. */
export function QuestionCard({ question, send }: { question: Question; send(answer: string | boolean): unknown }) {
  const [text, setText] = useState('');
  const { busy, error, attempt, submit } = useAction();
  const card = useRef<HTMLFormElement>(null);
  const label = useId();
  const reply = (answer: string | boolean) => () => attempt(() => send(answer));
  useEffect(() => {
    // A key meant for something else must not answer: so no button gets the focus, and a half-typed message keeps it.
    const typing = (document.activeElement as HTMLInputElement | null)?.value;
    if (!typing) (card.current?.querySelector('input') ?? card.current)?.focus();
  }, []);
  return (
    <form class="question" ref={card} tabIndex={-1} aria-labelledby={label} onSubmit={submit(() => send(text))}>
      <p id={label}>{question.text}</p>
      {question.kind === 'confirm' ? (
        <div class="row">
          <button type="button" class="primary" disabled={busy} onClick={reply(true)}>
            Allow
          </button>
          <button type="button" disabled={busy} onClick={reply(false)}>
            Decline
          </button>
        </div>
      ) : (
        <div class="row">
          <input
            class="grow"
            aria-label="Your answer"
            value={text}
            onInput={(event) => setText(event.currentTarget.value)}
          />
          <button type="submit" class="primary" disabled={busy || !text.trim()}>
            Answer
          </button>
          <button type="button" disabled={busy} onClick={reply('')}>
            I did it myself
          </button>
        </div>
      )}
      <Notice>{error}</Notice>
    </form>
  );
}
