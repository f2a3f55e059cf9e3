import { isSelectedRow } from './describe.ts';
import { classOf } from './dom.ts';
import { heightOf } from './geometry.ts';
import type { Item } from './item.ts';

const NOTICE_CLASS =
  /(^|[\s_-])(alert|notice|notification|toast|snackbar|flash|messagelist|error(s|list|note)?|success|warning|invalid)($|[\s_-])/i;
const TOOLBAR_CLASS = /toolbar|menubar/i;
const MAX_NOTICE_HEIGHT = 240;
const MAX_TOOLBAR_HEIGHT = 120;

/** By its markup, the element tells how something went. */
export const isNotice = (element: Element, role: string, classes = classOf(element)): boolean =>
  role === 'alert' || role === 'status' || NOTICE_CLASS.test(classes);

/** A selected row shows as such on its first control, unless a ticked box says so already. */
function markSelected(content: Item[]): void {
  const controls = content.filter(({ kind }) => kind === 'control');
  if (controls.some(({ node }) => node.states?.some((state) => state === 'checked' || state === 'selected'))) return;
  controls[0]?.node.states?.push('selected');
}

/** Passes on to the items from `start` what the element that holds them is: a notice, a toolbar or a selected row. */
export function markContent(
  { element, box, row }: Pick<Item, 'element' | 'box' | 'row'>,
  role: string,
  items: Item[],
  start: number,
): void {
  if (row === element && isSelectedRow(element)) markSelected(items.slice(start));
  const height = heightOf(box);
  if (height > MAX_NOTICE_HEIGHT && role !== 'toolbar') return;
  const classes = classOf(element);
  const isToolbar = role === 'toolbar' || (height < MAX_TOOLBAR_HEIGHT && TOOLBAR_CLASS.test(classes));
  if (!isToolbar && !isNotice(element, role, classes)) return;
  for (const { kind, node } of items.slice(start)) {
    if (isToolbar ? node.role === 'button' : kind === 'text') node.partOf = isToolbar ? 'toolbar' : 'notice';
  }
}
