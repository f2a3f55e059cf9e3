import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Fault } from '../../../src/prompts/template/fault.ts';
import { Busy, Notice } from '../../shared/feedback.tsx';
import { Icon } from '../../shared/icon.tsx';
import { plainWords } from '../../shared/plain-words.ts';
import type { Loading } from '../use-load.ts';
import type { CodeEditor, EditorHost } from './code-editor.ts';

/** The editor, and under it what `errand prompts check` finds. */
export function SourceEditor(props: EditorHost & { path: string; faults: Loading<Fault[]> }) {
  const { text, path, faults } = props;
  const box = useRef<HTMLDivElement>(null);
  const latest = useRef(props);
  latest.current = props;
  const [editor, setEditor] = useState<CodeEditor>();
  const [error, setError] = useState<string>();
  useEffect(() => {
    // CodeMirror is most of the studio's weight, and only this view needs it.
    import('./code-editor.ts').then(
      ({ openEditor }) => box.current && setEditor(openEditor(box.current, () => latest.current)),
      () => setError('The editor could not be loaded. Reload the page; your draft is kept.'),
    );
  }, []);
  useEffect(() => editor?.close, [editor]);
  useLayoutEffect(() => editor?.setText(text), [editor, text]);
  useEffect(() => {
    if (!faults.stale) editor?.showFaults(faults.data?.filter(({ file }) => file === path) ?? []);
  }, [editor, faults.data, faults.stale]);

  const line = (fault: Fault, index: number) => (
    <li key={index} class={fault.severity === 'error' ? 'bad' : 'warn'}>
      <Icon name={fault.severity === 'error' ? 'cross' : 'warning'} />
      {fault.file === path ? (
        <button
          type="button"
          class="link"
          onClick={() => editor?.goTo(fault)}
        >{`${fault.line}:${fault.column}`}</button>
      ) : (
        <code title={fault.file}>{`${fault.file.split(/[\\/]/).at(-1)}:${fault.line}`}</code>
      )}
      <span>{plainWords(fault.text)}</span>
    </li>
  );
  return (
    <>
      <Notice>{error}</Notice>
      <div class="source" ref={box} />
      <section class="faults" aria-label="Faults" aria-live="polite" aria-busy={faults.stale}>
        <Notice>{faults.error}</Notice>
        {!faults.data && !faults.error && <Busy>Checking…</Busy>}
        <ul>
          {faults.data?.map(line)}
          {faults.data?.length === 0 && (
            <li class="good">
              <Icon name="check" /> No faults
            </li>
          )}
        </ul>
      </section>
    </>
  );
}
