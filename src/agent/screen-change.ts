import { type Message, message } from '../core/message.ts';
import { printHeader, printNode } from '../core/print-screen.ts';
import type { Screen, ScreenNode } from '../core/screen.ts';
import { shorten } from '../util/text.ts';

const ITEMS_SHOWN = 4;
const ITEM_LENGTH = 100;

/** A node without its id, which a re-render changes though a person sees no difference. */
const lookOf = (node: ScreenNode): string => printNode(node.id === undefined ? node : { ...node, id: 0 });

const steadyNodes = (screen: Screen): ScreenNode[] => screen.nodes.filter((node) => !node.ambient);

const fingerprints = new WeakMap<Screen, string>();

/** Equal for two screens that look the same, clocks aside. */
export function fingerprint(screen: Screen): string {
  let known = fingerprints.get(screen);
  if (known === undefined) {
    const { title, location, tab, front, above, below, pixels } = screen;
    known = JSON.stringify([title, location, tab, front, above, below, pixels, steadyNodes(screen).map(lookOf)]);
    fingerprints.set(screen, known);
  }
  return known;
}

/** The nodes of `nodes` that have no look-alike in `others`. */
function without(nodes: ScreenNode[], others: ScreenNode[]): ScreenNode[] {
  const counts = new Map<string, number>();
  const keyOf = (node: ScreenNode) => (others.some(({ id }) => id === node.id) ? printNode(node) : lookOf(node));
  const shared = new Set(nodes.map((node) => node.id));
  for (const other of others) {
    const key = shared.has(other.id) ? printNode(other) : lookOf(other);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return nodes.filter((node) => {
    const key = keyOf(node);
    const left = counts.get(key) ?? 0;
    counts.set(key, left - 1);
    return left <= 0;
  });
}

const sample = (nodes: ScreenNode[]) => ({
  shown: nodes.slice(0, ITEMS_SHOWN).map((node) => shorten(printNode(node), ITEM_LENGTH)),
  more: Math.max(0, nodes.length - ITEMS_SHOWN),
});

/** What differs between two screens, in a line or two. Undefined if nothing does. */
export function describeChange(before: Screen, after: Screen, navigated: boolean): Message | undefined {
  if (navigated) return message('effects/moved', { header: printHeader({ ...after, facts: [] }), title: after.title });
  if (fingerprint(before) === fingerprint(after)) return undefined;
  const stillThere = new Set(after.nodes.map((node) => node.id));
  const wasThere = new Set(before.nodes.map((node) => node.id));
  const fresh = without(steadyNodes(after), before.nodes);
  const kept = (ids: Set<number | undefined>) => (node: ScreenNode) => node.id !== undefined && ids.has(node.id);
  const moved = before.location !== after.location || before.title !== after.title;
  return message('effects/changed', {
    header: moved || before.tab?.count !== after.tab?.count ? printHeader({ ...after, facts: [] }) : undefined,
    opened: after.front && JSON.stringify(after.front) !== JSON.stringify(before.front) ? after.front : undefined,
    closed: after.front ? undefined : before.front?.kind,
    redrawn: before.pixels !== after.pixels,
    scrolled: (before.above ?? 0) !== (after.above ?? 0),
    updated: sample(fresh.filter(kept(wasThere))),
    added: sample(fresh.filter((node) => !kept(wasThere)(node))),
    removed: sample(without(steadyNodes(before), after.nodes).filter((node) => !kept(stillThere)(node))),
  });
}
