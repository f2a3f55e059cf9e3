import { useState } from 'preact/hooks';
import { messageOf } from './api.ts';

/** Something that a person sets off: whether it is under way, and why it last failed. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  async function attempt(work: () => unknown): Promise<void> {
    setBusy(true);
    setError(undefined);
    try {
      await work();
    } catch (thrown) {
      setError(messageOf(thrown));
    } finally {
      setBusy(false);
    }
  }
  /** A form's `onSubmit`. */
  const submit = (work: (event: Event) => unknown) => (event: Event) => {
    event.preventDefault();
    if (!busy) void attempt(() => work(event));
  };
  return { busy, error, attempt, submit };
}
