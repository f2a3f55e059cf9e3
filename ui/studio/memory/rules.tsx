import { useRef, useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Empty, Notice } from '../../shared/feedback.tsx';
import { when } from '../../shared/format.ts';
import { Icon } from '../../shared/icon.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Diff } from '../parts/diff.tsx';
import { Check, Field, textOf } from '../parts/field.tsx';
import { Loaded } from '../parts/loaded.tsx';
import { api } from '../session.ts';
import { useLoad } from '../use-load.ts';

function AddRule({ memory, onSaved }: { memory: string; onSaved(): void }) {
  const [proposal, setProposal] = useState<ReplyOf<'POST /rules/propose'>>();
  const { busy, error, attempt, submit } = useAction();
  const form = useRef<HTMLFormElement>(null);
  const propose = async (event: Event) => {
    setProposal(undefined);
    setProposal(
      await api.call('POST /rules/propose', { memory, rule: textOf(event, 'rule'), asIs: !textOf(event, 'merge') }),
    );
  };
  const accept = async () => {
    if (proposal) await api.call('POST /rules/accept', { memory, proposal });
    setProposal(undefined);
    form.current?.reset();
    onSaved();
  };
  return (
    <form class="card stack" ref={form} onSubmit={submit(propose)}>
      <div class="row end">
        <Field label="A new rule" name="rule" required placeholder="Never buy anything over $50 without asking" />
        <button type="submit" disabled={busy}>
          Show the change
        </button>
      </div>
      <Check label="Have the model merge it with the rules that it overlaps" name="merge" on />
      {busy && <Busy>Working…</Busy>}
      <Notice>{error}</Notice>
      {proposal?.diff === '' && <Notice tone="plain">That rule is there already.</Notice>}
      {proposal?.diff && (
        <>
          <Diff text={proposal.diff} />
          <div class="row">
            <button type="button" class="primary" disabled={busy} onClick={() => attempt(accept)}>
              Save the rule
            </button>
            <button type="button" onClick={() => setProposal(undefined)}>
              Cancel
            </button>
          </div>
        </>
      )}
    </form>
  );
}

export function Rules({ memory }: { memory: string }) {
  const rules = useLoad('GET /rules', { memory });
  const { busy, error, attempt } = useAction();
  const undo = () => attempt(() => api.call('POST /rules/undo', { memory }).then(rules.reload));
  return (
    <Loaded from={rules}>
      {({ file, text, own, changes }) => (
        <div class="halves">
          <div class="stack">
            <h2>Rules in force</h2>
            <p class="card prose">{text.trim()}</p>
            <small class="path">
              {own ? `The prompt’s rules, and then those in ${file}` : 'These are the default rules.'}
            </small>
            <AddRule memory={memory} onSaved={rules.reload} />
          </div>
          <div class="stack">
            <h2>Changes</h2>
            <Notice>{error}</Notice>
            {changes.length === 0 && (
              <Empty title="No rule has been added">Add one, and it can be taken back here.</Empty>
            )}
            {changes.map(({ time, rule, diff }, index) => (
              <div key={time} class="card stack">
                <div class="row">
                  <b class="grow">{rule}</b>
                  <small>{when(time)}</small>
                  {index === 0 && (
                    <button type="button" disabled={busy} onClick={undo}>
                      <Icon name="undo" /> Undo
                    </button>
                  )}
                </div>
                <Diff text={diff} />
              </div>
            ))}
          </div>
        </div>
      )}
    </Loaded>
  );
}
