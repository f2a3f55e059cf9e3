import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { eventsOf, type RunView, type StepView } from '../../shared/run-view.ts';
import { api, useLink } from '../session.ts';

/** An image cannot send the token, so it is fetched. The last one stays until the next is there. */
function Screenshot({ run, file, alt }: { run: string; file: string; alt: string }) {
  const [shown, setShown] = useState<{ address?: string; alt?: string; error?: string }>({});
  const down = useLink() === 'down';
  useEffect(() => {
    if (down) return undefined;
    const leaving = new AbortController();
    api
      .open('GET /runs/:run/screenshots/:file', { run, file }, { signal: leaving.signal })
      .then((response) => response.blob())
      .then((blob) => setShown({ address: URL.createObjectURL(blob), alt }))
      .catch((error) => leaving.signal.aborted || error.status === 0 || setShown({ error: messageOf(error) }));
    return () => leaving.abort();
  }, [run, file, alt, down]);
  useEffect(() => () => URL.revokeObjectURL(shown.address ?? ''), [shown.address]);
  if (shown.address) {
    return (
      <a href={shown.address} target="_blank" rel="noreferrer" title="Open at full size">
        <img src={shown.address} alt={shown.alt} />
      </a>
    );
  }
  return <div class="pending">{shown.error ? <Notice>{shown.error}</Notice> : <Busy />}</div>;
}

interface Sight {
  location?: string | undefined;
  text?: string | undefined;
  file?: string | undefined;
}

const END = 'end.png';
const picturesOf = (step: StepView | undefined) => eventsOf(step, 'recorded').map(({ screenshot }) => screenshot);

function before(step: StepView | undefined): Sight {
  const [seen] = eventsOf(step, 'observed');
  return { location: seen?.location, text: seen?.screen, file: picturesOf(step).find((file) => file !== END) };
}

/** What the next step began with or, for the last, how the run ended. */
function after(steps: StepView[], index: number): Sight | undefined {
  const step = steps[index];
  if (steps[index + 1]) return before(steps[index + 1]);
  const file = picturesOf(step).find((one) => one === END);
  const movedTo = eventsOf(step, 'called').findLast((call) => call.movedTo)?.movedTo;
  return file ? { location: movedTo ?? before(step).location, file } : undefined;
}

export function ScreenPane({
  run,
  view,
  index,
  following,
}: {
  run: string;
  view: RunView;
  index: number;
  following: boolean;
}) {
  const { steps, started, state } = view;
  const [wanted, setWanted] = useState<'Before' | 'After'>();
  const later = after(steps, index);
  const moment = later ? (wanted ?? (following || steps[index]?.number === 0 ? 'After' : 'Before')) : 'Before';
  const sight = (moment === 'After' && later) || before(steps[index]);
  const recording = started?.settings.record === true;
  // A step's picture comes a moment after its text.
  const awaited = recording && state?.phase !== 'ended' && eventsOf(steps[index], 'recorded').length === 0;
  const file = sight.file ?? (awaited ? before(steps[index - 1]).file : undefined);
  return (
    <figure class="screen">
      <figcaption>
        <span class="address" title={sight.location}>
          {sight.location}
        </span>
        {(['Before', 'After'] as const).map((one) => (
          <button
            key={one}
            type="button"
            class="quiet info"
            aria-pressed={one === moment}
            disabled={one === 'After' && !later}
            onClick={() => setWanted(one)}
          >
            {one}
          </button>
        ))}
      </figcaption>
      {file ? (
        <Screenshot run={run} file={file} alt={`The screen ${moment.toLowerCase()} step ${steps[index]?.number}`} />
      ) : (
        <div class="stack">
          {!recording && (
            <small>This run was started without “Keep screenshots”. This is the screen as Errand read it.</small>
          )}
          <pre>{sight.text ?? 'This step did not look at the screen.'}</pre>
        </div>
      )}
    </figure>
  );
}
