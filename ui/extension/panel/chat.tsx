import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { Empty, Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import type { Pairing, Turn } from '../stored.ts';
import { Composer } from './composer.tsx';
import { askWorker, useServer, useWorkerWatch } from './hooks.ts';
import { TurnView } from './turn-view.tsx';

const NEAR_END_PX = 40;

/** It follows new lines, unless the reader has scrolled up. */
function Log({ turns, profile }: { turns: Turn[]; profile: string }) {
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const lastTop = useRef(0);
  useLayoutEffect(() => {
    follows.current = true;
  }, [turns.at(-1)?.id]);
  const follow = () => void (follows.current && box.current?.scrollTo(0, box.current.scrollHeight));
  useLayoutEffect(follow);
  useEffect(() => {
    const sizes = new ResizeObserver(follow);
    if (box.current) sizes.observe(box.current);
    return () => sizes.disconnect();
  }, []);
  const onScroll = ({ currentTarget }: { currentTarget: HTMLElement }) => {
    const { scrollHeight, scrollTop, clientHeight } = currentTarget;
    // The event of our own scrolling can come after more has been added.
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) follows.current = true;
    else if (scrollTop < lastTop.current) follows.current = false;
    lastTop.current = scrollTop;
  };
  return (
    <div class="log" role="log" aria-label="Conversation" tabIndex={0} ref={box} onScroll={onScroll}>
      {turns.map((turn, index) => (
        <TurnView key={turn.id} turn={turn} isLatest={index === turns.length - 1} profile={profile} />
      ))}
      {turns.length === 0 && (
        <Empty title="Give Errand a task">
          It starts in the tab beside this panel, signed in as you are. Select some text first to ask about it.
        </Empty>
      )}
    </div>
  );
}

interface Props {
  pairing: Pairing;
  turns: Turn[];
  profile: string;
  pairAgain(): void;
}

export function Chat({ pairing, turns, profile, pairAgain }: Props) {
  const running = turns.find(({ outcome }) => !outcome);
  const { status, fault } = useServer(pairing, `${turns.at(-1)?.id} ${running?.id}`);
  useWorkerWatch(running !== undefined);
  useEffect(() => {
    if (!running) return;
    const onKey = ({ key, isComposing }: KeyboardEvent) =>
      key === 'Escape' && !isComposing && askWorker({ type: 'stop' });
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [running?.id]);
  return (
    <main class="chat">
      <header class="row">
        <h1 class="unseen">Errand</h1>
        <p class={`server grow one-line ${fault ? 'bad' : status ? 'good' : 'plain'}`}>
          {fault ? 'Not connected' : (status?.model ?? 'Connecting…')}
        </p>
        <button type="button" class="quiet" disabled={turns.length === 0} onClick={() => askWorker({ type: 'clear' })}>
          <Icon name="plus" />
          New chat
        </button>
      </header>
      <Log turns={turns} profile={profile} />
      {fault && (
        <Notice tone="warn">
          <p>{fault.message}</p>
          <button type="button" onClick={pairAgain}>
            Pair again
          </button>
        </Notice>
      )}
      <Composer
        running={running}
        isOffline={fault !== undefined && !running}
        serverPort={pairing.port}
        profile={profile}
        profiles={status?.profiles ?? []}
      />
    </main>
  );
}
