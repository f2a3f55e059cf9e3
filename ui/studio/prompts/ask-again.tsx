import { useEffect, useRef, useState } from 'preact/hooks';
import { type InputOf, messageOf, type ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { Reply } from '../parts/reply.tsx';
import { api } from '../session.ts';

type Input = InputOf<'POST /prompt/ask'>;

interface Asking {
  text: string;
  /** Until the reply has come. */
  stopper?: AbortController;
  answer?: ReplyOf<'POST /prompt/ask'>;
  error?: string;
}

/** Each request's answer is kept under that request, however late it comes and whatever is on show by then. */
export function useAskAgain() {
  const [all, setAll] = useState<Record<string, Asking | undefined>>({});
  const latest = useRef(all);
  latest.current = all;
  useEffect(
    () => () => {
      for (const one of Object.values(latest.current)) one?.stopper?.abort();
    },
    [],
  );
  return (input: Input) => {
    const { text, ...place } = input;
    const key = JSON.stringify(place);
    const put = (asking: Asking | undefined) => setAll((others) => ({ ...others, [key]: asking }));
    const ask = () => {
      const stopper = new AbortController();
      put({ text, stopper });
      api.call('POST /prompt/ask', input, stopper.signal).then(
        (answer) => put({ text, answer }),
        (error) => put(stopper.signal.aborted ? undefined : { text, error: messageOf(error) }),
      );
    };
    return <AskAgain asking={all[key]} text={text} ask={ask} />;
  };
}

function AskAgain({ asking, text, ask }: { asking: Asking | undefined; text: string; ask(): void }) {
  const { stopper, answer, error } = asking ?? {};
  return (
    <div class="stack">
      <div class="row">
        <button type="button" class="primary" disabled={Boolean(stopper)} onClick={ask}>
          Ask the model again with this prompt
        </button>
        {stopper && (
          <button type="button" onClick={() => stopper.abort()}>
            Cancel
          </button>
        )}
      </div>
      <small>It makes one call to the run’s model. The reply is not carried out.</small>
      {stopper && <Busy>Asking…</Busy>}
      <Notice>{error}</Notice>
      {answer && (
        <>
          <div class="side-by-side">
            <Reply title="Recorded reply" reply={answer.before} />
            <Reply title="New reply" reply={answer.after} />
          </div>
          <Notice tone="plain">
            {asking?.text !== text
              ? 'The prompt has been edited since this reply.'
              : answer.before?.text === answer.after.text && 'The two replies are the same.'}
          </Notice>
        </>
      )}
    </div>
  );
}
