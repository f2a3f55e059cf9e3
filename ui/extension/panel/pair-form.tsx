import { useState } from 'preact/hooks';
import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { pair } from '../server.ts';
import { type Pairing, store } from '../stored.ts';

const DEFAULT_PORT = 7420;

/** The pairing from `before` stands until a new one has been made. */
export function PairForm({ before, leave }: { before: Pairing | undefined; leave(): void }) {
  const [code, setCode] = useState('');
  const [port, setPort] = useState(String(before?.port ?? DEFAULT_PORT));
  const { busy, error, submit } = useAction();
  const onSubmit = submit(async () => {
    await store({ pairing: await pair(Number(port), code) });
    leave();
  });
  return (
    <main class="pairing stack">
      <img src="/icon-128.png" alt="" width="44" height="44" />
      <h1>Pair with Errand</h1>
      <p class="muted">Errand runs on this computer and works in your own tabs. You pair them once.</p>
      <ol>
        <li>
          In a terminal, start <code>errand serve</code>.
        </li>
        <li>
          In another, get a code from <code>errand extension</code>.
        </li>
      </ol>
      <form class="stack" onSubmit={onSubmit}>
        <div class="fields">
          <label>
            Code
            <input
              class="code"
              required
              maxLength={40}
              placeholder="XXXX-XXXX"
              autocomplete="off"
              spellcheck={false}
              value={code}
              onInput={(event) => setCode(event.currentTarget.value)}
            />
          </label>
          <label>
            Port
            <input
              type="number"
              required
              min={1}
              max={65535}
              value={port}
              onInput={(event) => setPort(event.currentTarget.value)}
            />
          </label>
        </div>
        <button type="submit" class="primary" disabled={busy}>
          Pair
        </button>
        {before && (
          <button type="button" onClick={leave}>
            Back
          </button>
        )}
        <Notice>{error}</Notice>
      </form>
    </main>
  );
}
