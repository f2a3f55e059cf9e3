import type { PageControl } from '../browser-state.ts';
import { fault } from '../faults.ts';
import type { Span } from '../page/caret.ts';
import { about, aimAt } from '../pointer.ts';
import { selectByKeys, wholeText } from './editor-keys.ts';

/** Where the words stand: as given, or else with any spacing. Among several, a whole word wins over a part of one. */
function placesOf(words: string, text: string): Span[] {
  const exact = words.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const find = (pattern: string) =>
    [...text.matchAll(new RegExp(pattern, 'gu'))].map(({ 0: match, index }): Span => [index, index + match.length]);
  const pattern = text.includes(words) ? exact : exact.replace(/\s+/g, '\\s+');
  const [all, whole] = [find(pattern), find(`(?<![\\p{L}\\p{N}])${pattern}(?![\\p{L}\\p{N}])`)];
  return whole.length > 0 ? whole : all;
}

/** Selects words that occur once in a field, and gives them as they stand there. */
export async function selectText(target: PageControl, words: string): Promise<string> {
  const { id, document, key } = target;
  const field = await about(target, document.call('takeField', key));
  if (!/^(line|lines|editor|code|readonly)$/.test(field.kind)) throw fault('not-editable', { id, kind: field.kind });
  // Whether words are found would spell the secret out.
  if (field.isSecret) throw fault('cannot-select', { id, why: 'secret' });
  await aimAt(target);
  const text = await wholeText(target, field);
  if (text === undefined) throw fault('cannot-select', { id, why: 'editor' });
  const [span, ...more] = placesOf(words, text);
  if (!span || more.length > 0) throw fault('no-such-words', { id, words, count: span ? more.length + 1 : 0 });
  const focused = await document.call('focusField', span);
  if (!focused?.hasFocus) throw fault('no-focus', { id });
  if (!focused.isSelected && !(await selectByKeys(target, field, text, span)))
    throw fault('cannot-select', { id, why: 'editor' });
  return text.slice(...span);
}

/** Fails if the editor has put the selection somewhere else since. */
export async function checkSelected({ id, document }: PageControl, words: string): Promise<void> {
  const field = await document.call('readTyped');
  const isLost = !field?.hasFocus || (field.selected && field.value.slice(...field.selected) !== words);
  if (isLost) throw fault('cannot-select', { id, why: 'editor' });
}
