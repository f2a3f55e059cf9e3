import { useRef } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { labelOf } from '../../shared/plain-words.ts';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';
import { type ResultShape, settingsFor, shapeOf } from './result-shape.ts';

type InForce = ReplyOf<'POST /settings'>;
export type Asked = InForce['settings'];
export type SettingKey = keyof Asked;

/** What a person has chosen, with numbers and lists as typed. What they have not touched is absent. */
export type Chosen = Partial<Record<SettingKey, unknown>> & { result?: ResultShape };

const NUMBERS = ['maxSteps', 'maxTime', 'maxTokens', 'maxCost'];
const LISTS: Record<string, RegExp> = { allowHost: /[\s,]+/, confirmWords: /\s*,\s*/ };

function readTyped(key: string, typed: unknown): unknown {
  if (typeof typed !== 'string') return typed;
  const text = typed.trim();
  if (!text) return undefined;
  if (NUMBERS.includes(key)) return Number(text);
  return LISTS[key] ? text.split(LISTS[key]).filter(Boolean) : text;
}

export function chosenFrom({ schema, rowSchema, collect, ...others }: Asked): Chosen {
  const hasResult = [schema, rowSchema, collect].some((value) => value !== undefined);
  return { ...others, ...(hasResult && { result: shapeOf({ schema, rowSchema, collect }) }) };
}

const askedBesideResult = ({ result: _result, ...chosen }: Chosen): Asked =>
  Object.fromEntries(
    Object.entries(chosen).flatMap(([key, typed]) =>
      readTyped(key, typed) === undefined ? [] : [[key, readTyped(key, typed)]],
    ),
  );

export type Settings = ReturnType<typeof useSettings>;

/**
 * The settings of a form. Only what was chosen is sent, so that a profile may still change the rest, and the rest is
 * shown as the server says that this very request would have it.
 */
export function useSettings(chosen: Chosen, change: (next: (before: Chosen) => Chosen) => void) {
  const asked = askedBesideResult(chosen);
  const loading = useLoad('POST /settings', asked, { afterMs: 150 });
  // A half-typed value is refused, which must not empty the other fields.
  const last = useRef<InForce>(undefined);
  last.current = loading.data ?? last.current;
  const { settings: inForce = {}, overruled = [] } = last.current ?? {};
  const isOverruled = (key: string) => !loading.stale && overruled.includes(key);

  /** What to send. Throws if the run would now get something other than the form shows. */
  async function settle(): Promise<Asked> {
    const all = { ...asked, ...(chosen.result && settingsFor(chosen.result)) };
    const fresh = await api.call('POST /settings', asked);
    const keys = Object.keys({ ...inForce, ...fresh.settings }) as SettingKey[];
    const isSame = (key: SettingKey) => JSON.stringify(inForce[key]) === JSON.stringify(fresh.settings[key]);
    const changed = keys.filter((key) =>
      key in chosen ? fresh.overruled.includes(key) && !isOverruled(key) : last.current && !isSame(key),
    );
    if (changed.length === 0) return all;
    loading.reload();
    const names = changed.map((key) => `“${labelOf(key)}”`).join(', ');
    throw new Error(`This has just changed with your other choices: ${names}. Check it, and try again.`);
  }

  return {
    chosen,
    inForce,
    overruled: overruled.filter(isOverruled) as SettingKey[],
    isKnown: last.current !== undefined || loading.error !== undefined,
    fault: loading.stale ? undefined : loading.error,
    shown: <Key extends SettingKey>(key: Key) =>
      (isOverruled(key) ? inForce[key] : (chosen[key] ?? inForce[key])) as Asked[Key],
    set: (key: keyof Chosen, value: unknown) => change((before) => ({ ...before, [key]: value })),
    settle,
  };
}
