import { useEffect, useState } from 'preact/hooks';

/** A value outside any component, which components can follow. */
export function watched<Value>(first: Value) {
  const listeners = new Set<(value: Value) => void>();
  let value = first;
  return {
    get: () => value,
    set(next: Value): void {
      value = next;
      for (const listener of listeners) listener(value);
    },
    use(): Value {
      const [known, setKnown] = useState(value);
      useEffect(() => {
        listeners.add(setKnown);
        setKnown(value);
        return () => void listeners.delete(setKnown);
      }, []);
      return known;
    },
  };
}
