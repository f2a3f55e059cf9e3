import { useState } from 'preact/hooks';
import type { Fault } from '../../../src/prompts/template/fault.ts';
import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { AskName } from '../parts/ask-name.tsx';
import { Choice } from '../parts/field.tsx';
import { layerName } from '../parts/layer-name.ts';
import { once } from '../parts/once.ts';
import { linkTo, type Place, useGoTo } from '../place.ts';
import type { Loading } from '../use-load.ts';
import { Reach, ReachNotices } from './reach.tsx';
import { SourceEditor } from './source-editor.tsx';
import type { Draft } from './use-draft.ts';

const Conflict = ({ draft }: { draft: Draft }) => (
  <div class="notice warn stack conflict" role="alert">
    <p>This file has changed on disk since you began, so nothing was written. It now reads:</p>
    <pre tabIndex={0}>{draft.file.text ?? '(It has been deleted.)'}</pre>
    <div class="row">
      <button type="button" onClick={draft.discard}>
        Take the newer file
      </button>
      <button type="button" onClick={draft.overrule}>
        Keep my text
      </button>
    </div>
  </div>
);

/** While nothing has been typed, a new override can begin as the whole file or as one block. */
function Starters({ draft: { file, text, setText } }: { draft: Draft }) {
  const index = file.starters.findIndex((starter) => starter.text === text);
  if (index < 0 || file.starters.length < 2) return null;
  const options = file.starters.map(
    ({ block, copy }, place) =>
      [`${place}`, block ? `${copy ? 'reword' : 'add to'} block ${block}` : 'the whole file'] as const,
  );
  return (
    <Choice
      inline
      label="Override"
      options={options}
      value={`${index}`}
      onChange={(place) => setText(file.starters[Number(place)]?.text ?? '')}
    />
  );
}

interface Props {
  draft: Draft;
  faults: Loading<Fault[]>;
  names: string[];
  query: Place['query'];
}

export function EditorPane({ draft, faults, names, query }: Props) {
  const { file, text, dirty, conflict } = draft;
  const { busy, error, attempt } = useAction();
  const exists = file.text !== undefined;
  const [naming, setNaming] = useState(false);
  /** The text that was not saved because of a fault. */
  const [heldBack, setHeldBack] = useState<string>();
  const goTo = useGoTo();
  const canSave = dirty && !busy && !conflict && !file.locked;
  const faulty = heldBack === text || (!faults.stale && faults.data?.some(({ severity }) => severity === 'error'));
  const saveIfSound = async () => ((await draft.hasError()) ? setHeldBack(text) : draft.save());
  const saveAsVariant = async (variant: string) => {
    if (await draft.hasError()) throw new Error('The text has a fault, so no comparison could run it. Mend it first.');
    await draft.saveAsVariant(variant);
    goTo('prompts', { ...query, variant, into: undefined });
  };
  const [state, tone] = dirty
    ? ['Not saved', 'warn']
    : exists
      ? ['Saved', 'good']
      : [layerName(file.below[0]?.layer ?? 'New'), 'plain'];
  const shortcuts = {
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (canSave) void attempt(saveIfSound);
    },
  };
  const remove = () => confirm(`Delete ${file.file}?`) && attempt(draft.remove);
  return (
    <div class="pane grow" {...shortcuts}>
      <div class="toolbar">
        <h2>{file.name}</h2>
        <span class="grow" role="status">
          <span class={`badge ${tone}`}>{state}</span>
        </span>
        {query.variant && exists && !dirty && (
          <a class="button" href={linkTo('compare', { with: query.variant })}>
            Compare {query.variant}
          </a>
        )}
        {dirty && (
          <button type="button" class="quiet" onClick={draft.discard}>
            Discard
          </button>
        )}
        {exists && !dirty && !file.locked && (
          <button type="button" class="quiet" disabled={busy} onClick={remove}>
            Delete override
          </button>
        )}
        <button type="button" disabled={!dirty || conflict} aria-expanded={naming} onClick={() => setNaming(!naming)}>
          Save as variant
        </button>
        <button
          type="button"
          class="primary"
          disabled={!canSave}
          title={faulty ? undefined : 'Ctrl+S'}
          onClick={once(() => attempt(faulty ? draft.save : saveIfSound))}
        >
          {faulty && dirty ? 'Save anyway' : 'Save'}
        </button>
        <div class="row choices">
          <Starters draft={draft} />
          <Reach draft={draft} />
        </div>
        <small class="path">{exists ? file.file : `Saving writes ${file.file}`}</small>
      </div>
      {naming && (
        <AskName
          label="Name of the variant"
          placeholder="shorter"
          action="Save the variant"
          onName={saveAsVariant}
          onClose={() => setNaming(false)}
        >
          Your runs stay as they are. You can compare the variant with them, and adopt it if it does better.
        </AskName>
      )}
      <ReachNotices draft={draft} profile={query.profile} />
      <Notice>
        {dirty &&
          heldBack === text &&
          'This was not saved, as it has a fault that would stop every run. Mend it, or press “Save anyway”.'}
      </Notice>
      {conflict && <Conflict draft={draft} />}
      <Notice>{error}</Notice>
      <SourceEditor
        text={text}
        path={file.file}
        faults={faults}
        onChange={draft.setText}
        vocabulary={{ variables: file.variables, blocks: file.blocks, prompts: names }}
      />
      {faulty && exists && !dirty && <Notice tone="warn">No run will start until this is mended.</Notice>}
      <div class="reference">
        {file.variables.length > 0 && (
          <details>
            <summary>Variables</summary>
            <pre tabIndex={0}>
              {file.variables.flatMap(({ path, type }) => (path.includes('.') ? [] : `${path}: ${type}`)).join('\n')}
            </pre>
          </details>
        )}
        {[...file.above, ...file.below].map((lower) => (
          <details key={lower.file}>
            <summary>The version in {layerName(lower.layer)}</summary>
            <pre tabIndex={0}>{lower.text}</pre>
          </details>
        ))}
      </div>
    </div>
  );
}
