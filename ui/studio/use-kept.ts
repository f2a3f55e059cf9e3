import { useRef, useState } from 'preact/hooks';

const VERSION = 1;

const keyOf = (name: string): string => `errand.kept:${name}`;

function readKept<Value>(name: string): Value | undefined {
  const kept = JSON.parse(sessionStorage.getItem(keyOf(name)) ?? 'null');
  return kept?.version === VERSION ? kept.value : undefined;
}

/** `undefined` forgets it. */
export function keep(name: string, value: unknown): void {
  if (value === undefined) sessionStorage.removeItem(keyOf(name));
  else sessionStorage.setItem(keyOf(name), JSON.stringify({ version: VERSION, value }));
}

/**
 * State that outlasts leaving the page and a reload, for what is half written. It ends with the browser's tab, as a
 * task may hold a password. Key the component by `name`.
 */
export function useKept<Value>(name: string, first: Value) {
  const [value, setValue] = useState(() => readKept<Value>(name));
  const latest = useRef(value);
  /** `undefined` goes back to `first`. */
  const set = (change: Value | undefined | ((before: Value) => Value | undefined)) => {
    latest.current = change instanceof Function ? change(latest.current ?? first) : change;
    setValue(latest.current);
    keep(name, latest.current);
  };
  return [value ?? first, set] as const;
}
