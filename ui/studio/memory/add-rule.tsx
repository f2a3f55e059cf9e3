import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ReplyOf } from '../../shared/api.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Diff } from '../parts/diff.tsx';
import { Field } from '../parts/field.tsx';
import { api } from '../session.ts';
import { useKept } from '../use-kept.ts';
import { useLoad } from '../use-load.ts';

type Proposal = ReplyOf<'POST /rules/propose'>;

/** It lives only as long as the words that it was asked about, so it can neither show nor save older ones. */
function ProposedChange(props: {
  memory: string;
  rule: string;
  asIs: boolean;
  onAsIs(): void;
  onEnd(saved: boolean): void;
}) {
  const { memory, rule, asIs, onAsIs, onEnd } = props;
  const { data: proposal, error: refusal } = useLoad('POST /rules/propose', { memory, rule, asIs });
  const { busy, error, attempt } = useAction();
  const save = (one: Proposal) => api.call('POST /rules/accept', { memory, proposal: one }).then(() => onEnd(true));
  return (
    <>
      {!proposal && !refusal && <Busy>{asIs ? 'Working…' : 'The model is merging the rule…'}</Busy>}
      <Notice>{refusal ?? error}</Notice>
      {proposal?.diff === '' && <Notice tone="plain">That rule is there already.</Notice>}
      {proposal?.diff && <Diff text={proposal.diff} />}
      <div class="row">
        {proposal?.diff && (
          <button type="button" class="primary" disabled={busy} onClick={() => attempt(() => save(proposal))}>
            Save the rule
          </button>
        )}
        {!proposal && !asIs && (
          <button type="button" onClick={onAsIs}>
            Add it without merging
          </button>
        )}
        <button type="button" onClick={() => onEnd(false)}>
          Cancel
        </button>
      </div>
    </>
  );
}

/** `rules` is the text in force. A change that was worked out for another is dropped. */
export function AddRule({ memory, rules, onSaved }: { memory: string; rules: string; onSaved(): void }) {
  const [rule, setRule] = useKept(`rule:${memory}`, '');
  const [merges, setMerges] = useState(true);
  const [asked, setAsked] = useState<{ round: number; of: string }>();
  const form = useRef<HTMLFormElement>(null);
  const of = JSON.stringify([rule, rules]);
  useLayoutEffect(() => setAsked(undefined), [of]);
  const show = () => setAsked((last) => ({ round: (last?.round ?? 0) + 1, of }));
  const end = (saved: boolean) => {
    setAsked(undefined);
    form.current?.querySelector('input')?.focus();
    if (!saved) return;
    // What was typed while the save was on its way stays.
    setRule((now) => (now === rule ? undefined : now));
    onSaved();
  };
  return (
    <form
      class="card stack"
      ref={form}
      onSubmit={(event) => {
        event.preventDefault();
        show();
      }}
    >
      <div class="row end">
        <Field
          label="A new rule"
          required
          value={rule}
          onInput={({ currentTarget }: { currentTarget: HTMLInputElement }) => setRule(currentTarget.value)}
          placeholder="Never buy anything over $50 without asking"
        />
        <button type="submit">Show the change</button>
      </div>
      <label class="check">
        <input type="checkbox" checked={merges} onChange={() => setMerges(!merges)} />
        Have the model merge it with the rules that it overlaps
      </label>
      {asked?.of === of && (
        <ProposedChange
          key={`${asked.round} ${merges}`}
          memory={memory}
          rule={rule}
          asIs={!merges}
          onAsIs={() => setMerges(false)}
          onEnd={end}
        />
      )}
    </form>
  );
}
