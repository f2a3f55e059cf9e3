import type { Fault } from '../../../src/prompts/template/fault.ts';
import { Notice } from '../../shared/feedback.tsx';
import { useAction } from '../../shared/use-action.ts';
import { Choice } from '../parts/field.tsx';
import type { Loading } from '../use-load.ts';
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
    ({ block }, place) => [`${place}`, block ? `block ${block}` : 'the whole file'] as const,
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

export function EditorPane({ draft, faults, names }: { draft: Draft; faults: Loading<Fault[]>; names: string[] }) {
  const { file, text, dirty, conflict } = draft;
  const { busy, error, attempt } = useAction();
  const exists = file.text !== undefined;
  const canSave = dirty && !busy && !conflict;
  const faulty = !faults.stale && faults.data?.some(({ severity }) => severity === 'error');
  const [state, tone] = dirty
    ? ['Not saved', 'warn']
    : exists
      ? ['Saved', 'good']
      : [file.below[0]?.layer ?? 'New', 'plain'];
  const shortcuts = {
    onKeyDown(event: KeyboardEvent) {
      if (event.key !== 's' || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (canSave) void attempt(draft.save);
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
        <Starters draft={draft} />
        {dirty && (
          <button type="button" class="quiet" onClick={draft.discard}>
            Discard
          </button>
        )}
        {exists && !dirty && (
          <button type="button" class="quiet" disabled={busy} onClick={remove}>
            Delete override
          </button>
        )}
        <button type="button" class="primary" disabled={!canSave} title="Ctrl+S" onClick={() => attempt(draft.save)}>
          {faulty && dirty ? 'Save anyway' : 'Save'}
        </button>
        <small class="path">{exists ? file.file : `Saving writes ${file.file}`}</small>
      </div>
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
        {file.below.map((lower) => (
          <details key={lower.file}>
            <summary>The version in {lower.layer}</summary>
            <pre tabIndex={0}>{lower.text}</pre>
          </details>
        ))}
      </div>
    </div>
  );
}
