import { useEffect, useState } from 'preact/hooks';
import type { RouteKey } from '../../src/server/api.ts';
import { type InputOf, messageOf, type ReplyOf } from '../shared/api.ts';
import { api, useLink } from './session.ts';

export interface Loading<Data> {
  /** The last reply, which stays while the next is on its way. */
  data?: Data;
  error?: string;
  /** `data` and `error` belong to an earlier input. */
  stale: boolean;
  reload(): void;
}

interface Timing {
  /** Waits for the input to rest. */
  afterMs?: number;
  everyMs?: number;
  /** Asks again when this changes. */
  version?: unknown;
}

/** A route's reply, asked for again when the input changes or the server comes back. With no input, nothing is asked. */
export function useLoad<Key extends RouteKey>(
  key: Key,
  input: InputOf<Key> | undefined,
  { afterMs = 0, everyMs, version }: Timing = {},
): Loading<ReplyOf<Key>> {
  const [known, setKnown] = useState<{ asked?: string; data?: ReplyOf<Key>; error?: string }>({});
  const [round, setRound] = useState(0);
  const down = useLink() === 'down';
  const asked = JSON.stringify(input);
  useEffect(() => {
    if (!input || down) return undefined;
    const leaving = new AbortController();
    const load = async () => {
      const outcome = await api.call(key, input, leaving.signal).then(
        (data) => ({ data }),
        // A server that is away is told of once, at the top of the page, and what is on show stays.
        (error) => (error.status === 0 ? undefined : { error: messageOf(error) }),
      );
      if (leaving.signal.aborted) return;
      if (outcome) setKnown({ asked, ...outcome });
      if (everyMs) timer = setTimeout(load, everyMs);
    };
    let timer = setTimeout(load, known.asked === undefined ? 0 : afterMs);
    return () => {
      leaving.abort();
      clearTimeout(timer);
    };
  }, [key, asked, down, round, everyMs, version]);
  return { ...(input && known), stale: known.asked !== asked, reload: () => setRound((last) => last + 1) };
}
