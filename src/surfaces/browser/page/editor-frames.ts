import { encloses } from './dom.ts';
import { isCodeEditor } from './editor-text.ts';
import { areaOf } from './geometry.ts';
import type { Item } from './item.ts';
import { isEditor } from './roles.ts';

/** A frame of an editor takes up at most so many times its room. */
const MAX_ROOM = 2;

const isEditorItem = ({ kind, element, node }: Item): boolean =>
  kind === 'frame'
    ? Boolean((element as HTMLIFrameElement).contentDocument?.body?.isContentEditable)
    : node.editable === true && isEditor(element);

function isFrameOf(editor: Item, { isArea, takesKeys, element, box, node }: Item, items: Item[]): boolean {
  if (!isArea || !encloses(element, editor.element)) return false;
  if (!node.states?.includes('scrollable')) return takesKeys || areaOf(box) < areaOf(editor.box) * MAX_ROOM;
  return items.every((item) => item === editor || item.isArea || !encloses(element, item.element));
}

/** Line numbers and fold marks, which stand beside the code and are hidden from screen readers. */
function isGutterOf({ element: editor, kind }: Item, { element }: Item): boolean {
  const hidden = kind === 'control' ? element.closest('[aria-hidden=true]') : null;
  return hidden !== null && hidden.parentElement === editor.parentElement && isCodeEditor(editor);
}

/** An editor is one control: the boxes around it that scroll it or take drops for it are no others. */
export function withoutEditorFrames(all: Item[]): Item[] {
  return all.filter(isEditorItem).reduce((items, editor) => {
    const bare = items.filter((item) => item === editor || !isGutterOf(editor, item));
    const frames = bare.filter((item) => isFrameOf(editor, item, bare));
    if (frames.some(({ node }) => node.states?.includes('scrollable'))) editor.node.states?.push('scrollable');
    return bare.filter((item) => !frames.includes(item));
  }, all);
}
