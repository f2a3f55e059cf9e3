import { useState } from 'preact/hooks';
import { ApiError, type ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { labelOf, plainWords } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { Field, Tick } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { SaveButton } from '../parts/take-away.tsx';
import { linkTo, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { ResultFields } from '../settings/result-fields.tsx';
import {
  type About,
  Guards,
  Limits,
  ModelSetting,
  ProfileSetting,
  SettingsNotices,
  SignInSetting,
  TextSetting,
} from '../settings/setting-fields.tsx';
import { type Chosen, chosenFrom, useSettings } from '../settings/use-settings.ts';
import { useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';

export type Script = ReplyOf<'GET /scripts/:name'>;

/** `revision` is that of the script which the edit began from. */
type Edit = Pick<Script, 'source' | 'kept' | 'revision'> & { chosen: Chosen };

export const playName = (script: string): string => `play:${script}`;

const editOf = ({ source, kept, revision, settings }: Script): Edit => ({
  source,
  kept,
  revision,
  chosen: chosenFrom(settings),
});

/** A fault names its line, so the lines are numbered. */
function Source({ text, onInput }: { text: string; onInput(text: string): void }) {
  const lines = text.split('\n');
  return (
    <div class="script-source">
      <pre aria-hidden="true">{lines.map((_, index) => index + 1).join('\n')}</pre>
      <textarea
        aria-label="Script"
        rows={lines.length + 1}
        wrap="off"
        spellcheck={false}
        value={text}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </div>
  );
}

function Editor({ loaded, about, reload }: { loaded: Script; about: About; reload(): void }) {
  // The reply to a save stands until the script has been loaded again.
  const [written, setWritten] = useState<{ over: Script; script: Script }>();
  const script = written?.over === loaded ? written.script : loaded;
  const { name, parameters } = script;
  const [edit, setEdit] = useKept(`script:${name}`, editOf(script));
  const [playing, setPlaying] = useKept(playName(name), { values: {} as Record<string, string>, heal: false });
  const change = (part: Partial<Edit>) => setEdit((before) => ({ ...before, ...part }));
  const settings = useSettings(edit.chosen, (next) =>
    setEdit((before) => ({ ...before, chosen: next(before.chosen) })),
  );
  const { busy, error, attempt, submit } = useAction();
  const goTo = useGoTo();
  const isDirty = JSON.stringify({ ...edit, revision: '' }) !== JSON.stringify({ ...editOf(script), revision: '' });
  const isInConflict = isDirty && edit.revision !== script.revision;

  /** A conflict shows itself once the script is loaded again. */
  const act = (work: () => Promise<unknown>) => () =>
    work().catch((thrown) => {
      if (thrown instanceof ApiError && thrown.status === 409) reload();
      throw thrown;
    });
  async function save(): Promise<Script> {
    const asked = await settings.settle();
    if (!isDirty) return script;
    const { source, kept, revision } = edit;
    const saved = await api.call('PUT /scripts/:name', { name, revision, source, kept, settings: asked });
    setWritten({ over: loaded, script: saved });
    // What was typed while the save was on its way stays.
    setEdit((latest) => (latest === edit ? undefined : { ...latest, revision: saved.revision }));
    return saved;
  }
  async function play(): Promise<void> {
    const saved = await save();
    const given = Object.entries(playing.values).filter(([key]) => saved.parameters.some((one) => one.name === key));
    const input = { name, revision: saved.revision, values: Object.fromEntries(given), heal: playing.heal };
    goTo('run', await api.call('POST /scripts/:name/run', input));
  }
  async function remove(): Promise<void> {
    if (!confirm(`Delete the script “${name}”? This cannot be undone.`)) return;
    await api.call('POST /scripts/:name/remove', { name, revision: script.revision });
    setEdit(undefined);
    goTo('scripts');
  }
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!busy && !isInConflict) void attempt(act(save));
  };
  const forSheet = () => save().then(() => goTo('batches', { script: name }));
  const barred = busy || isInConflict;
  return (
    <form class="script-page" noValidate onSubmit={submit(act(play))} onKeyDown={onKeyDown}>
      <div class="stack">
        <Source text={edit.source} onInput={(source) => change({ source })} />
        <Notice>{!isDirty && script.fault && plainWords(script.fault)}</Notice>
        {isInConflict && (
          <div class="notice warn stack tight" role="alert">
            <p>This script has been changed elsewhere. It now reads:</p>
            <pre>{script.source}</pre>
            <div>
              <button type="button" onClick={() => change({ revision: script.revision })}>
                Keep my version
              </button>
            </div>
          </div>
        )}
        <div class="row">
          <button type="button" disabled={barred || !isDirty} onClick={() => attempt(act(save))}>
            Save
          </button>
          <button type="button" disabled={!isDirty} onClick={() => setEdit(undefined)}>
            Discard changes
          </button>
          <small class="grow" role="status">
            {isDirty ? 'Not saved yet' : 'Saved'}
          </small>
          <SaveButton file={`${name}.py`} load={async () => new Response(edit.source)}>
            <Icon name="download" /> Download
          </SaveButton>
          <button type="button" class="danger" onClick={() => attempt(act(remove))}>
            Delete
          </button>
        </div>
      </div>
      <div class="card stack">
        <h2>Play it</h2>
        {parameters.map(({ name: key, value = '' }) => (
          <Field
            key={key}
            label={key}
            value={playing.values[key] ?? value}
            onInput={({ currentTarget }) =>
              setPlaying({ ...playing, values: { ...playing.values, [key]: currentTarget.value } })
            }
          />
        ))}
        {!script.url && <TextSetting settings={settings} of="url" placeholder="https://" />}
        <SignInSetting settings={settings} about={about} />
        <Tick label={labelOf('heal')} on={playing.heal} onChange={(heal) => setPlaying({ ...playing, heal })} />
        <details>
          <summary>More settings</summary>
          <div class="stack">
            <Tick
              label="Also play it when a task asks for this job in words"
              on={edit.kept}
              onChange={(kept) => change({ kept })}
            />
            <ResultFields settings={settings} />
            <div class="fields">
              <ModelSetting settings={settings} about={about} />
              <ProfileSetting settings={settings} about={about} />
              <TextSetting settings={settings} of="saveAs" placeholder="not saved" />
            </div>
            <Limits settings={settings} />
            <Guards settings={settings} />
          </div>
        </details>
        <SettingsNotices settings={settings} error={isInConflict ? undefined : error} />
        <div class="row">
          <button type="submit" class="primary" disabled={barred}>
            <Icon name="play" /> {isDirty ? 'Save and play' : 'Play'}
          </button>
          <button type="button" disabled={barred} onClick={() => attempt(act(forSheet))}>
            Run it for each row of a sheet
          </button>
        </div>
      </div>
    </form>
  );
}

export function ScriptPage({ name }: { name: string }) {
  const script = useLoad('GET /scripts/:name', { name });
  const about = useLoad('GET /about', {});
  return (
    <div class="page stack">
      <h1>
        <a href={linkTo('scripts')}>Scripts</a> / {name}
      </h1>
      <Loaded from={script}>
        {(loaded) => (
          <Loaded from={about}>{(data) => <Editor loaded={loaded} about={data} reload={script.reload} />}</Loaded>
        )}
      </Loaded>
    </div>
  );
}
