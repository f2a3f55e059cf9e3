import { useEffect, useRef, useState } from 'preact/hooks';
import type { InputOf, ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { useRun } from '../../shared/watch-run.ts';
import { Check, Choice, Field, textOf } from '../parts/field.tsx';
import { goTo } from '../place.ts';
import { api } from '../session.ts';

type About = ReplyOf<'GET /about'>;
type Asked = InputOf<'POST /runs'>;
type Start = About['defaults'] & Partial<Asked>;

const SURFACES = ['browser', 'android', 'desktop'];
const STRATEGIES = ['direct', 'planned', 'code', 'auto'];

function Form({ about, start }: { about: About; start: Start }) {
  const [surface, setSurface] = useState(start.surface);
  const [strategy, setStrategy] = useState<string>(start.strategy);
  const [profile, setProfile] = useState(start.profile.join(','));
  const { busy, error, submit } = useAction();
  const task = useRef<HTMLTextAreaElement>(null);
  useEffect(() => task.current?.focus(), []);
  const inBrowser = surface.includes('browser');

  const begin = async (event: Event) => {
    const text = (name: string) => textOf(event, name) || undefined;
    const chosen = {
      surface,
      strategy,
      model: text('model'),
      memory: text('memory'),
      maxSteps: Number(text('maxSteps')) || undefined,
      profile: profile ? profile.split(',') : [],
      confirmSubmit: Boolean(text('confirmSubmit')),
    };
    // What is left as the server has it is not sent, so that a profile may still change it.
    const usual: Record<string, unknown> = about.defaults;
    const changed = Object.entries(chosen).filter(([key, value]) => String(value) !== String(usual[key]));
    const { run } = await api.call('POST /runs', {
      ...Object.fromEntries(changed),
      task: textOf(event, 'task'),
      url: text('url'),
      session: text('session'),
      experiment: text('experiment'),
      subject: text('subject'),
      verify: text('verify') ? true : undefined,
      record: Boolean(text('record')),
    });
    goTo('run', { run });
  };
  const onKeyDown = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
    if (key === 'Enter' && (ctrlKey || metaKey)) task.current?.form?.requestSubmit();
  };
  return (
    <form class="card stack" onSubmit={submit(begin)}>
      <textarea
        ref={task}
        name="task"
        aria-label="Task"
        rows={3}
        required
        defaultValue={start.task}
        placeholder="Book a table for two on Friday at seven"
        onKeyDown={onKeyDown}
      />
      {inBrowser && <Field label="Start address" name="url" defaultValue={start.url} placeholder="https://" />}
      <div class="fields">
        <Choice
          label="Surface"
          options={[...new Set([...SURFACES, start.surface])]}
          value={surface}
          onChange={setSurface}
        />
        <Field label="Model" name="model" defaultValue={start.model} suggestions={about.models} />
        <Choice
          label="Profile"
          options={[['', 'automatic'], ...new Set([...about.profiles, profile].filter(Boolean))]}
          value={profile}
          onChange={setProfile}
        />
        <Field label="Memory" name="memory" defaultValue={start.memory} suggestions={[...about.memories, 'none']} />
      </div>
      <details>
        <summary>More settings</summary>
        <div class="stack">
          <div class="fields">
            <Choice label="Strategy" options={STRATEGIES} value={strategy} onChange={setStrategy} />
            <Field label="Most steps" name="maxSteps" type="number" min={1} defaultValue={String(start.maxSteps)} />
            <Field label="Conversation" name="session" defaultValue={start.session} />
            <Field label="Experiment" name="experiment" defaultValue={start.experiment} />
            <Field label="Subject" name="subject" defaultValue={start.subject} />
          </div>
          <div class="row">
            <Check label="Keep screenshots" name="record" on />
            <Check label="Check a claim of success" name="verify" on={start.verify} />
            <Check label="Ask before a form is sent" name="confirmSubmit" on={start.confirmSubmit} />
          </div>
        </div>
      </details>
      <Notice>{error}</Notice>
      <div class="row">
        <button type="submit" class="primary" disabled={busy}>
          <Icon name="play" /> Start
        </button>
        <small>or Ctrl+Enter</small>
      </div>
    </form>
  );
}

/** With `like`, the form begins as that run was. */
export function RunForm({ about, like }: { about: About; like?: string }) {
  const { state, started } = useRun(api, like);
  if (like && !state) return <Busy />;
  return <Form about={about} start={{ ...about.defaults, ...started?.settings, task: state?.task } as Start} />;
}
