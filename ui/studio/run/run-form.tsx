import { useEffect, useRef } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { labelOf } from '../../shared/plain-words.ts';
import { useAction } from '../../shared/use-action.ts';
import { amend, type Place, useGoTo } from '../place.ts';
import { api } from '../session.ts';
import { ModelNote } from '../settings/model-note.tsx';
import { ResultFields } from '../settings/result-fields.tsx';
import {
  type About,
  AgentSwitches,
  ChoiceSetting,
  Guards,
  KnowledgeSetting,
  Limits,
  ModelSetting,
  ProfileSetting,
  SettingsNotices,
  SignInSetting,
  TextSetting,
} from '../settings/setting-fields.tsx';
import { type Chosen, chosenFrom, type Settings, useSettings } from '../settings/use-settings.ts';
import { keep, useKept } from '../use-kept.ts';
import { Welcome } from './welcome.tsx';

type Earlier = ReplyOf<'GET /runs/:run/settings'>;

const SURFACES = ['browser', 'android', 'desktop'];
const STRATEGIES = ['direct', 'planned', 'code', 'auto'];
/** A run may have these, though the form has no field for them. */
const UNSHOWN = ['viewport', 'language', 'modelFor', 'takeover'];

export interface RunDraft {
  task: string;
  chosen: Chosen;
}

export const draftName = (like: string | undefined): string => `run:${like ?? ''}`;

export const draftLike = (earlier: Earlier | undefined): RunDraft => ({
  task: earlier?.task ?? '',
  chosen: { record: true, ...chosenFrom(earlier?.settings ?? {}) },
});

function MoreSettings({ settings, about, open }: { settings: Settings; about: About; open: boolean }) {
  const isOpen = useRef(open);
  isOpen.current ||= open;
  return (
    <details open={isOpen.current}>
      <summary>More settings</summary>
      <div class="stack">
        <div class="fields">
          <SignInSetting settings={settings} about={about} />
          <TextSetting settings={settings} of="saveAs" placeholder="not saved" />
          <ChoiceSetting settings={settings} of="strategy" options={STRATEGIES} />
          <TextSetting settings={settings} of="session" placeholder="none" />
        </div>
        <Limits settings={settings} />
        <Guards settings={settings} />
        <AgentSwitches settings={settings} />
        <KnowledgeSetting settings={settings} about={about} />
        <TextSetting settings={settings} of="note" placeholder="Anything else that the agent should know" />
        <div class="fields">
          <ChoiceSetting settings={settings} of="experiment" options={about.experiments} none="none" />
          <TextSetting settings={settings} of="subject" placeholder="who the run is for" />
        </div>
      </div>
    </details>
  );
}

function Carried({ earlier: { settings, others, sidePanel } }: { earlier: Earlier }) {
  const names = [...others, ...UNSHOWN.filter((key) => key in settings)].map((key) => `“${labelOf(key)}”`);
  return (
    <>
      {names.length > 0 && <small>Also as in the earlier run: {names.join(', ')}.</small>}
      {sidePanel && (
        <Notice tone="warn">
          That run worked in your own browser. From here, Errand uses a browser of its own, with none of your sign-ins.
        </Notice>
      )}
    </>
  );
}

interface Props {
  about: About;
  query: Place['query'];
  /** The run that the form begins as. */
  earlier?: Earlier;
  isFirstVisit?: boolean;
}

export function RunForm({ about, query: { like, memory, knowledge, experiment }, earlier, isFirstVisit }: Props) {
  const [{ task, chosen }, setDraft] = useKept(draftName(like), draftLike(earlier));
  const settings = useSettings(chosen, (next) => setDraft((draft) => ({ ...draft, chosen: next(draft.chosen) })));
  const { busy, error, submit } = useAction();
  const goTo = useGoTo();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => field.current?.focus(), [settings.isKnown]);
  useEffect(() => {
    // Another view has linked here with a choice.
    const linked = Object.entries({ memory, knowledge: knowledge?.split(','), experiment }).filter(
      ([, value]) => value,
    );
    for (const [key, value] of linked) settings.set(key as keyof Chosen, value);
    if (linked.length > 0) amend({ memory: undefined, knowledge: undefined, experiment: undefined });
  }, [memory, knowledge, experiment]);
  if (!settings.isKnown) return <Busy />;

  const inBrowser = settings.shown('surface')?.includes('browser') ?? true;
  const begin = async () => {
    const { url, ...asked } = await settings.settle();
    const { run } = await api.call('POST /runs', { ...asked, ...(inBrowser && { url }), task });
    keep(draftName(like), undefined);
    goTo('run', { run });
  };
  const onKeyDown = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) field.current?.form?.requestSubmit();
  };
  const fill = (sample: RunDraft) => {
    setDraft((draft) => ({ task: sample.task, chosen: { ...draft.chosen, ...sample.chosen } }));
    field.current?.form?.querySelector<HTMLElement>('[type=submit]')?.focus();
  };
  return (
    <>
      {isFirstVisit && <Welcome fill={fill} />}
      <form class="card stack" noValidate onSubmit={submit(begin)} onKeyDown={onKeyDown}>
        <textarea
          ref={field}
          aria-label="Task"
          rows={3}
          required
          value={task}
          placeholder="Book a table for two on Friday at seven"
          onInput={({ currentTarget: { value } }) => setDraft((draft) => ({ ...draft, task: value }))}
        />
        {inBrowser && <TextSetting settings={settings} of="url" placeholder="https://" />}
        <ResultFields settings={settings} />
        <div class="fields">
          <ChoiceSetting settings={settings} of="surface" options={SURFACES} />
          <ModelSetting settings={settings} about={about} />
          <ProfileSetting settings={settings} about={about} />
          <ChoiceSetting settings={settings} of="memory" options={['default', ...about.memories, 'none']} />
        </div>
        <ModelNote model={settings.shown('model')?.trim() || undefined} />
        <MoreSettings settings={settings} about={about} open={Boolean(like ?? chosen.experiment ?? chosen.knowledge)} />
        {earlier && <Carried earlier={earlier} />}
        <SettingsNotices settings={settings} error={error} />
        <div class="row">
          <button type="submit" class="primary" disabled={busy}>
            <Icon name="play" /> Start
          </button>
          <small class="grow">or Ctrl+Enter</small>
          <button type="button" class="quiet" onClick={() => setDraft(undefined)}>
            Reset the form
          </button>
        </div>
      </form>
    </>
  );
}
