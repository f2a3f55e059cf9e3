import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError, type ReplyOf } from '../../shared/api.ts';
import { api } from '../session.ts';

type PromptFile = ReplyOf<'GET /prompt'>;

/** Text that is not saved yet, and the revision of the file that it began from. */
interface Edit {
  version: 1;
  text: string;
  revision: string;
}

const keyOf = (path: string): string => `errand.draft:${path}`;

function readEdit(path: string): Edit | undefined {
  const edit = JSON.parse(localStorage.getItem(keyOf(path)) ?? 'null');
  return edit?.version === 1 ? edit : undefined;
}

export type Draft = NonNullable<ReturnType<typeof useDraft>>;

/** A prompt as it is being edited. What is not saved is kept in the browser, so no click or reload loses it. */
export function useDraft(
  loaded: PromptFile | undefined,
  scope: { run?: string; profile?: string; variant?: string },
  onChanged: () => void,
) {
  // The reply to a save stands until the file has been loaded again.
  const [written, setWritten] = useState<{ over: PromptFile; file: PromptFile }>();
  const [edits, setEdits] = useState<Record<string, Edit | undefined>>({});
  useEffect(() => {
    // The file may have been edited in another program meanwhile.
    addEventListener('focus', onChanged);
    return () => removeEventListener('focus', onChanged);
  }, []);
  const carried = useRef<{ from: PromptFile; text: string }>(null);
  // An edit moves along when the user chooses other runs for it, unless it would hide a text that is there.
  useEffect(() => {
    const { from, text } = carried.current ?? {};
    if (!loaded || !from || from.file === loaded.file || text === undefined) return;
    carried.current = null;
    if (from.name !== loaded.name || loaded.text !== undefined || readEdit(loaded.file)) return;
    keepAt(loaded.file, { version: 1, text, revision: loaded.revision });
    keepAt(from.file, undefined);
  }, [loaded]);
  function keepAt(path: string, next: Edit | undefined): void {
    setEdits((all) => ({ ...all, [path]: next }));
    if (next) localStorage.setItem(keyOf(path), JSON.stringify(next));
    else localStorage.removeItem(keyOf(path));
  }
  if (!loaded) return undefined;
  const file = written?.over === loaded ? written.file : loaded;
  const path = file.file;
  const edit = path in edits ? edits[path] : readEdit(path);
  const saved = file.text ?? file.starters[0]?.text ?? '';
  const { text = saved, revision = file.revision } = edit ?? {};

  const keep = (next: Edit | undefined) => keepAt(path, next);
  const change = async (request: Promise<PromptFile>) => {
    try {
      const fresh = await request;
      const latest = readEdit(path);
      setWritten({ over: loaded, file: fresh });
      // What was typed while the save was on its way stays.
      keep(latest && latest.text !== text ? { ...latest, revision: fresh.revision } : undefined);
    } catch (error) {
      // A conflict shows itself once the file is loaded again.
      if (!(error instanceof ApiError && error.status === 409)) throw error;
    }
    onChanged();
  };
  const prompt = { ...scope, name: file.name, into: file.into };
  const target = { ...prompt, revision };
  return {
    file,
    text,
    dirty: text !== saved,
    /** The file has changed under the draft. */
    conflict: revision !== file.revision && text !== saved,
    setText: (next: string) => keep(next === saved ? undefined : { version: 1, text: next, revision }),
    discard: () => keep(undefined),
    /** Says that the newer file has been seen, so that saving may replace it. */
    overrule: () => keep({ version: 1, text, revision: file.revision }),
    carry() {
      const isStarter = file.text === undefined && file.starters.some((starter) => starter.text === text);
      carried.current = text === saved || isStarter ? null : { from: file, text };
    },
    /** Checks this very text, as the faults on show may be those of an earlier one. */
    hasError: async () =>
      (await api.call('POST /prompt/check', { ...prompt, text })).some(({ severity }) => severity === 'error'),
    async saveAsVariant(variantName: string) {
      await api.call('POST /variants', { ...prompt, text, variantName });
      if (readEdit(path)?.text === text) keep(undefined);
    },
    save: () => change(api.call('PUT /prompt', { ...target, text })),
    remove: () => change(api.call('POST /prompt/remove', target)),
  };
}
