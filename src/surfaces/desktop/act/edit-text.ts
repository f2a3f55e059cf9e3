import type { Effect } from '../../../core/action.ts';
import { hasState } from '../../../core/screen.ts';
import { fold } from '../../../util/text.ts';
import { TEXT_LIMITS, type TextRange, type Widget } from '../backend.ts';
import type { Desktop, ListedControl } from '../desktop.ts';
import { effect, fault } from '../faults.ts';
import { focus, pressChord } from './keyboard.ts';
import { readDocument } from './read-document.ts';

const READ_BACK_MS = 1000;

export const withPlainBreaks = (text: string): string => text.replace(/\r\n?|[\u2028\u2029]/g, '\n');

/** The field's whole text, which a cell gives only while it is being edited. */
async function textIn(desktop: Desktop, { id, widget }: ListedControl): Promise<{ handle: string; text: string }> {
  const handle = widget.cell?.sheet.editor?.handle ?? widget.handle;
  const text = await desktop.backend.access.text(handle);
  if (text === undefined) throw fault('gone', { id });
  return { handle, text };
}

/** New paragraphs, and a paragraph that now runs over the end of its page, are looked for in the whole document. */
async function documentHolds(desktop: Desktop, text: string): Promise<boolean> {
  await desktop.refresh();
  const { passages = [] } = (await readDocument(desktop)) ?? {};
  return fold(passages.map((passage) => passage.text).join(' ')).includes(fold(text));
}

/** Puts `text` in place of a range, leaves the caret after it, and says whether the field then holds what it should. */
export async function replaceRange(desktop: Desktop, target: ListedControl, [start, end]: TextRange, text: string) {
  const { access } = desktop.backend;
  const { handle, text: before } = await textIn(desktop, target);
  const wanted = before.slice(0, start) + text + before.slice(end);
  const [first = '', ...later] = target.widget.paragraph ? text.split('\n') : [text];
  const outer = first + (later.at(-1) ?? '');
  if (!(await access.replace?.(handle, before, start, end, outer))) return false;
  await access.showText(handle, before.slice(0, start) + outer);
  if (later.length > 0) {
    // To Writer, a carriage return starts a paragraph. These go in last, and push the caret along.
    const [now, at] = [before.slice(0, start) + outer + before.slice(end), start + first.length];
    await access.replace?.(handle, now, at, at, ['', ...later.slice(0, -1), ''].join('\r'));
  }
  const holds = async () => withPlainBreaks((await access.text(handle)) ?? '\0') === withPlainBreaks(wanted);
  if (later.length === 0 && (await desktop.poll(READ_BACK_MS, holds))) return true;
  const hasChanged = later.length > 0 || (await access.text(handle)) !== before;
  return Boolean(target.widget.paragraph) && text !== '' && hasChanged && documentHolds(desktop, wanted);
}

/** Changes only the words that differ, so that the others keep their formatting. */
export async function rewrite(desktop: Desktop, target: ListedControl, text: string, append: boolean) {
  const { text: before } = await textIn(desktop, target);
  if (append) return replaceRange(desktop, target, [before.length, before.length], text);
  // The screen has only the start of so long a paragraph, and a text with its ellipsis was made from that.
  if (before.length > TEXT_LIMITS.view && text.includes('…') && !before.includes('…')) {
    throw fault('shown-in-part', { id: target.id, length: before.length });
  }
  const [old = [], fresh = []] = [before, text].map((whole) => whole.split(/(?<=\s)|(?=\s)/));
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [start, kept] = [old.slice(0, head).join('').length, old.slice(old.length - tail).join('').length];
  return replaceRange(desktop, target, [start, before.length - kept], text.slice(start, text.length - kept));
}

export async function selectText(desktop: Desktop, id: number, words: string, isHidden: boolean): Promise<Effect> {
  const target = await desktop.target(id);
  const { widget } = target;
  if (isHidden || widget.states.includes('password')) throw fault('cannot-select', { id, why: 'secret' });
  if (widget.cell && !widget.cell.sheet.editor) throw fault('cannot-select', { id, why: 'cell' });
  if (!widget.editable && widget.role !== 'textbox') throw fault('not-a-field', { id, options: false });
  const { handle, text } = await textIn(desktop, target);
  const count = text.split(words).length - 1;
  if (count !== 1) throw fault('no-such-words', { id, words, count });
  const start = text.indexOf(words);
  await focus(desktop, target);
  if (!(await desktop.backend.access.select(handle, text, start, start + words.length))) {
    throw fault('cannot-select', { id, why: 'refused' });
  }
  await desktop.settle();
  return { says: [effect('selected', { words })], changed: true };
}

export async function fieldWithCaret(desktop: Desktop): Promise<ListedControl> {
  const { screen } = await desktop.refresh();
  const field = screen.nodes.find((node) => node.editable && hasState(node, 'focused'));
  if (field?.id === undefined) throw fault('no-caret');
  return desktop.control(field.id);
}

/** Whether the selection goes on, or may go on out of view, beyond the paragraph that has the caret. */
function spansParagraphs({ snapshot }: Desktop, own: Widget): boolean {
  const all = snapshot.listed.flatMap(({ widget }) => (widget.paragraph ? [widget] : []));
  const [start, end] = own.paragraph?.selection ?? [];
  if ((own === all[0] && start === 0) || (own === all.at(-1) && end === own.name.length)) return true;
  return all.some((other) => other !== own && other.paragraph?.selection);
}

/** Undefined if the program does not tell where its caret is. */
export async function writeAtCaret(desktop: Desktop, given: ListedControl, text: string): Promise<boolean | undefined> {
  let target = given;
  if (target.widget.paragraph && spansParagraphs(desktop, target.widget)) {
    await pressChord(desktop, { modifiers: [], key: 'Delete' });
    await desktop.settle();
    target = await fieldWithCaret(desktop);
  }
  const { handle, text: before } = await textIn(desktop, target);
  const range = await desktop.backend.access.selection?.(handle, before);
  return range && replaceRange(desktop, target, range, text);
}
