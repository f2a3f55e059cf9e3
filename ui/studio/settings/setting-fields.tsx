import type { ComponentProps } from 'preact';
import type { ReplyOf } from '../../shared/api.ts';
import { Notice } from '../../shared/feedback.tsx';
import { labelOf } from '../../shared/plain-words.ts';
import { Choice, Field, Tick } from '../parts/field.tsx';
import type { SettingKey, Settings } from './use-settings.ts';

export type About = ReplyOf<'GET /about'>;

interface Props {
  settings: Settings;
  of: SettingKey;
}

type Whole = { settings: Settings; about: About };

const textOf = (value: unknown): string => (Array.isArray(value) ? value.join(', ') : String(value ?? ''));

/** Emptied, it shows in grey what the run then gets. */
export function TextSetting({ settings, of, ...input }: Props & Partial<ComponentProps<typeof Field>>) {
  const props = {
    ...input,
    label: labelOf(of),
    value: textOf(settings.chosen[of] ?? settings.inForce[of]),
    placeholder: textOf(settings.inForce[of]) || input.placeholder,
    onInput: (event: Event) => settings.set(of, (event.currentTarget as HTMLInputElement).value),
  };
  return <Field {...(props as ComponentProps<typeof Field>)} />;
}

/** `none` is the label for no value, which can be chosen unless the server gives one. */
export function ChoiceSetting({ settings, of, options, none }: Props & { options: string[]; none?: string }) {
  const value = textOf(settings.shown(of) || settings.inForce[of]);
  const all = [...new Set([...options, value])].filter(Boolean);
  const choose = (next: string) => settings.set(of, next);
  return <Choice label={labelOf(of)} options={none ? [['', none], ...all] : all} value={value} onChange={choose} />;
}

const Switch = ({ settings, of }: Props) => (
  <Tick label={labelOf(of)} on={Boolean(settings.shown(of))} onChange={(on) => settings.set(of, on)} />
);

export function ProfileSetting({ settings, about }: Whole) {
  const value = (settings.shown('profile') ?? []).join(',');
  return (
    <Choice
      label="Profile"
      options={[['', 'automatic'], ...new Set([...about.profiles, value].filter(Boolean))]}
      value={value}
      onChange={(next) => settings.set('profile', next ? next.split(',') : [])}
    />
  );
}

export const ModelSetting = ({ settings, about }: Whole) => (
  <TextSetting settings={settings} of="model" suggestions={about.models} />
);

export const SignInSetting = ({ settings, about }: Whole) => (
  <ChoiceSetting settings={settings} of="as" options={about.signIns} none="signed out" />
);

export const Limits = ({ settings }: { settings: Settings }) => (
  <div class="fields">
    <TextSetting settings={settings} of="maxSteps" type="number" />
    <TextSetting settings={settings} of="maxTime" type="number" step="any" />
    <TextSetting settings={settings} of="maxTokens" type="number" placeholder="no limit" />
    <TextSetting settings={settings} of="maxCost" type="number" step="any" placeholder="no limit" />
  </div>
);

export const Guards = ({ settings }: { settings: Settings }) => (
  <>
    <div class="fields">
      <TextSetting settings={settings} of="allowHost" placeholder="any" />
      <TextSetting settings={settings} of="confirmWords" placeholder="none" />
    </div>
    <div class="row">
      {(['confirmSubmit', 'readOnly', 'record', 'headed'] as const).map((key) => (
        <Switch key={key} settings={settings} of={key} />
      ))}
    </div>
  </>
);

/** The default set is loaded unless `none` is named. */
export function KnowledgeSetting({ settings, about }: Whole) {
  const named = settings.shown('knowledge') ?? [];
  const loaded = named.includes('none') ? [] : ['default', ...named];
  const sets = [...new Set([...about.knowledge, ...named])].filter((name) => name !== 'none');
  const tick = (name: string, on: boolean) => {
    const others = named.filter((one) => one !== name && one !== 'none');
    settings.set('knowledge', name === 'default' ? (on ? [] : ['none']) : on ? [...others, name] : others);
  };
  if (sets.length === 0) return null;
  return (
    <fieldset class="row">
      <legend>Knowledge</legend>
      {sets.map((name) => (
        <Tick key={name} label={name} on={loaded.includes(name)} onChange={(on) => tick(name, on)} />
      ))}
    </fieldset>
  );
}

/** Left alone, a claim is checked when there is a plan. */
export function AgentSwitches({ settings }: { settings: Settings }) {
  const [verify, strategy] = [settings.shown('verify'), settings.shown('strategy')];
  return (
    <div class="row">
      <Tick
        label={labelOf('verify')}
        on={verify ?? (strategy === 'auto' ? 'mixed' : strategy === 'planned')}
        onChange={(on) => settings.set('verify', on)}
      />
      <Switch settings={settings} of="learn" />
    </div>
  );
}

/** What stands in the way of the settings as chosen. */
export function SettingsNotices({
  settings: { fault, overruled, inForce },
  error,
}: {
  settings: Settings;
  error?: string;
}) {
  const decided = overruled.map((key) => `“${labelOf(key)}” (${textOf(inForce[key]) || 'none'})`).join(', ');
  return (
    <>
      <Notice tone="warn">{decided && `The experiment’s variant decides ${decided}.`}</Notice>
      {error ? <Notice>{error}</Notice> : <Notice tone="warn">{fault}</Notice>}
    </>
  );
}
