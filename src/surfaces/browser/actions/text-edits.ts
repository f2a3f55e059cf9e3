import { fault } from '../faults.ts';
import type { Span } from '../page/caret.ts';

/** Each takes a selection and a wait for the editor. */
const MAX_EDITS = 200;
const MAX_DIFFERENCES = 5000;

/** The replacements, in order, that turn one text into another word by word. */
export async function textEdits(before: string, after: string): Promise<{ span: Span; added: string }[]> {
  const { diffWordsWithSpace } = await import('diff');
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_DIFFERENCES });
  const edits: { span: Span; added: string }[] = [];
  let at = 0;
  for (const { value, added, removed } of parts ?? []) {
    if (added || removed) {
      const last = edits.at(-1);
      const edit = last?.span[1] === at ? last : { span: [at, at] as Span, added: '' };
      if (edit !== last) edits.push(edit);
      if (added) edit.added += value;
      else edit.span[1] += value.length;
    }
    if (!added) at += value.length;
  }
  if (!parts || edits.length > MAX_EDITS) throw fault('too-many-edits', { limit: MAX_EDITS });
  return edits;
}
