import { useState } from 'preact/hooks';
import { Loaded } from '../parts/loaded.tsx';
import { Panes } from '../parts/panes.tsx';
import type { Place } from '../place.ts';
import { useLoad } from '../use-load.ts';
import { EditorPane } from './editor-pane.tsx';
import { LayerTree } from './layer-tree.tsx';
import { PreviewPane } from './preview-pane.tsx';
import { useDraft } from './use-draft.ts';

/** A long pause would feel broken, and none would check every keystroke. */
const TYPING_REST_MS = 250;

export function PromptsView(query: Place['query']) {
  const { name = 'system', run, profile, variant, into = 'auto', match } = query;
  const scope = { run, profile, variant };
  const [saves, setSaves] = useState(0);
  const tree = useLoad('GET /prompts', scope, { version: saves });
  const opened = useLoad('GET /prompt', { ...scope, name, into, match }, { version: saves });
  const file = opened.stale ? undefined : opened.data;
  const draft = useDraft(file, scope, () => setSaves((count) => count + 1));
  const input = draft && { ...scope, name: draft.file.name, into: draft.file.into, text: draft.text };
  const faults = useLoad('POST /prompt/check', input, { afterMs: TYPING_REST_MS, version: saves });
  const names = tree.data?.prompts.map((prompt) => prompt.name) ?? [];
  return (
    <>
      <h1 class="unseen">Prompts</h1>
      <Panes edges={[18, 62]}>
        <LayerTree tree={tree} query={query} chosen={file?.name ?? name} />
        <section class="pane editing" aria-label="Editor">
          <Loaded from={{ ...opened, data: draft, error: opened.stale ? undefined : opened.error }}>
            {(one) => <EditorPane key={one.file.file} draft={one} faults={faults} names={names} query={query} />}
          </Loaded>
        </section>
        <PreviewPane query={query} input={input} path={draft?.file.file} restMs={TYPING_REST_MS} />
      </Panes>
    </>
  );
}
