import { useEffect, useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { counted } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { Choice, Field } from '../parts/field.tsx';
import { linkTo } from '../place.ts';
import { api } from '../session.ts';
import { useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';
import { nameFrom, suggestedName } from './script-name.ts';

type Recording = ReplyOf<'POST /recording'>;

function Outcome({ recording: { name, saved, missed, error } }: { recording: Recording }) {
  if (error) return <Notice>{plainWords(error)}</Notice>;
  if (!saved) return <Notice tone="plain">Nothing was recorded, so no script was saved.</Notice>;
  return (
    <Notice tone={missed.length > 0 ? 'warn' : 'good'}>
      The recording is saved as <a href={linkTo('scripts', { name })}>{name}</a>.
      {missed.length > 0 && ` It lacks ${counted(missed.length, 'step')}, and says where: ${missed.join(' ')}`}
    </Notice>
  );
}

/** The server holds the recording, so leaving this page does not end it. */
export function RecordForm({ onSaved }: { onSaved(): void }) {
  const [draft, setDraft] = useKept('record', { task: '', url: '', name: '', as: '' });
  const [isFollowing, setFollowing] = useState(false);
  const { busy, error, attempt, submit } = useAction();
  const { data: about } = useLoad('GET /about', {});
  const { data, reload } = useLoad('GET /recording', {}, { everyMs: isFollowing ? 500 : undefined });
  const { recording } = data ?? {};
  const isOn = recording !== undefined && recording.phase !== 'ended';
  const [hasSeen, setSeen] = useState(false);
  useEffect(() => {
    setFollowing(isOn);
    if (isOn) setSeen(true);
    else if (hasSeen && recording?.saved) {
      setDraft(undefined);
      onSaved();
    }
  }, [isOn, recording?.name, recording?.saved]);

  const bound = (key: keyof typeof draft) => ({
    value: draft[key],
    onInput: (event: Event) => setDraft({ ...draft, [key]: (event.currentTarget as HTMLInputElement).value }),
  });
  const begin = async () => {
    const url = draft.url.trim() || about?.defaults.url;
    if (!url) throw new Error('Say where the job starts, under “Start address”.');
    const name = nameFrom(draft.name) || suggestedName(draft.task) || 'recording';
    await api.call('POST /recording', { name, task: draft.task, url, as: draft.as || undefined });
    setSeen(true);
    reload();
  };
  return (
    <section class="stack">
      <h2>Record a job</h2>
      {isOn ? (
        <div class="card stack">
          <Busy>
            {recording.phase === 'starting'
              ? 'Opening a browser window…'
              : 'Recording. Do the job in the window that has opened. Select a text there to mark it as a result.'}
          </Busy>
          <ol class="recorded" aria-label="Recorded steps">
            {recording.steps.map((step, index) => (
              <li key={index}>{step}</li>
            ))}
          </ol>
          <Notice>{error}</Notice>
          <button
            type="button"
            class="primary"
            onClick={() => attempt(() => api.call('POST /recording/stop', {}).then(reload))}
          >
            <Icon name="stop" /> Finish and save
          </button>
        </div>
      ) : (
        <form class="card stack" noValidate onSubmit={submit(begin)}>
          <Field
            label="The job, with the values that you will use"
            placeholder="Deactivate Maya Lind"
            {...bound('task')}
          />
          <Field label="Start address" placeholder={about?.defaults.url ?? 'https://'} {...bound('url')} />
          <div class="fields">
            <Field label="Name" placeholder={suggestedName(draft.task) || 'recording'} {...bound('name')} />
            <Choice
              label="Sign-in"
              options={[['', 'as the server has it'], ...(about?.signIns ?? [])]}
              value={draft.as}
              onChange={(as) => setDraft({ ...draft, as })}
            />
          </div>
          {error ? <Notice>{error}</Notice> : hasSeen && recording && <Outcome recording={recording} />}
          <div>
            <button type="submit" class="primary" disabled={busy}>
              <Icon name="record" /> Open a window and record
            </button>
          </div>
        </form>
      )}
    </section>
  );
}
