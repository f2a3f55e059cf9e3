import { printNode, printSentence } from '../core/print-screen.ts';
import { hasState, inLines, isControl, type Screen, type ScreenNode } from '../core/screen.ts';
import { shorten } from '../util/text.ts';

const ITEMS_SHOWN = 4;
const ITEM_LENGTH = 100;
const NAME_LENGTH = 40;
const NOTICE_LENGTH = 240;

/** Running text with links in it is one item, so that a notice keeps its links' words. */
function inSentences(changed: ScreenNode[], { nodes }: Screen): ScreenNode[] {
  const isChanged = new Set(changed);
  const runs = inLines(nodes, ({ join }) => ({ join: join === 'inline' ? join : undefined }));
  return runs.flatMap((run) => {
    const own = run.filter((node) => isChanged.has(node));
    const texts = run.filter(({ role, name }) => role === 'text' && /\p{L}/u.test(name));
    const isNotice = texts.some(({ partOf }) => partOf === 'notice');
    const isSentence = run.length > 1 && run.every(({ role }) => role === 'text' || role === 'link');
    if (own.length === 0 || !isSentence || !(isNotice || texts.some((text) => isChanged.has(text)))) return own;
    return [{ role: 'text', name: printSentence(run), ...(isNotice && { partOf: 'notice' as const }) }];
  });
}

function importanceOf(node: ScreenNode, targets: number[]): number {
  if (node.partOf === 'notice' || hasState(node, 'invalid')) return 3;
  if (isControl(node) && targets.includes(node.id)) return 2;
  if (node.partOf === 'toolbar' || !/[\p{L}\p{N}]/u.test(`${node.name}${node.value ?? ''}`)) return -1;
  // What a page says tells more than the buttons that come with it.
  return node.role === 'button' && !node.states?.length ? 0 : 1;
}

/** A long name gives way to the value and the states, which are what has changed. */
function printItem(node: ScreenNode): string {
  const whole = printNode(node);
  if (node.partOf === 'notice') return shorten(whole, NOTICE_LENGTH);
  const givesWay = whole.length > ITEM_LENGTH && isControl(node) && (node.value || node.states?.length);
  return shorten(givesWay ? printNode({ ...node, name: shorten(node.name, NAME_LENGTH) }) : whole, ITEM_LENGTH);
}

/** The first few of a screen's changed nodes, and how many more there are. */
export function listChanges(changed: ScreenNode[], screen: Screen, byImportance = true, targets: number[] = []) {
  const items = changed.length > 0 ? inSentences(changed, screen).filter((node) => isControl(node) || node.name) : [];
  if (byImportance) items.sort((a, b) => importanceOf(b, targets) - importanceOf(a, targets));
  return { shown: items.slice(0, ITEMS_SHOWN).map(printItem), more: Math.max(0, items.length - ITEMS_SHOWN) };
}
