import { autocompletion } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { lintGutter, lintKeymap, setDiagnostics } from '@codemirror/lint';
import { Decoration, EditorView, highlightActiveLine, keymap, lineNumbers } from '@codemirror/view';
import type { Fault } from '../../../src/prompts/template/fault.ts';
import { plainWords } from '../../shared/plain-words.ts';
import { complete, type Vocabulary } from './completion.ts';

const SYNTAX = /(?<note>^---\n[\s\S]*?\n---(?=\n)|\{#[\s\S]*?#\})|(?<value>\{\{[^{]*?\}\})|(?<tag>\{%[^%]*?%\})/g;

const highlighting = EditorView.decorations.compute(['doc'], ({ doc }) =>
  Decoration.set(
    [...doc.toString().matchAll(SYNTAX)].map(({ 0: text, index, groups = {} }) => {
      const kind = Object.keys(groups).find((name) => groups[name]);
      return Decoration.mark({ class: `syntax-${kind}` }).range(index, index + text.length);
    }),
  ),
);

export interface EditorHost {
  text: string;
  vocabulary: Vocabulary;
  onChange(text: string): void;
}

export type CodeEditor = ReturnType<typeof openEditor>;

/** `host` is asked each time, so that the editor always meets the latest props. Tab leaves it, as in any field. */
export function openEditor(parent: HTMLElement, host: () => EditorHost) {
  const view = new EditorView({
    parent,
    doc: host().text,
    extensions: [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      highlighting,
      autocompletion({ icons: false, override: [(context) => complete(context, host().vocabulary)] }),
      keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ 'aria-label': 'Prompt source', tabindex: '0' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && host().onChange(state.doc.toString())),
    ],
  });
  /** A fault's column counts code points. */
  const spanOf = ({ line, column }: Fault) => {
    const { from, text } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    const offset = [...text].slice(0, column - 1).join('').length;
    return { from: from + offset, to: from + offset + (/^(\w+|\S{1,2})/.exec(text.slice(offset))?.[0].length ?? 0) };
  };
  return {
    setText(text: string): void {
      if (text !== view.state.doc.toString())
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
    },
    showFaults(faults: Fault[]): void {
      const diagnostics = faults.map((fault) => ({
        ...spanOf(fault),
        severity: fault.severity,
        message: plainWords(fault.text),
      }));
      view.dispatch(setDiagnostics(view.state, diagnostics));
    },
    goTo(fault: Fault): void {
      view.dispatch({ selection: { anchor: spanOf(fault).from }, scrollIntoView: true });
      view.focus();
    },
    close: () => view.destroy(),
  };
}
