import type { Drift } from '../core/action.ts';
import { type Message, message } from '../core/message.ts';
import { printHeader, printNode } from '../core/print-screen.ts';
import type { Sent } from '../core/request.ts';
import { isControl, type Screen, type ScreenNode } from '../core/screen.ts';
import { listChanges } from './list-changes.ts';

const NOTICES_SHOWN = 3;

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
  const ids = new Set(others.map(({ id }) => id));
  const keyOf = (node: ScreenNode) => (ids.has(node.id) ? printNode(node) : lookOf(node));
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

export interface Circumstances {
  navigated: boolean;
  /** The call sent a form by POST. */
  posted: boolean;
  /** The call is there to move the view, so what comes into it is its effect. */
  movesView: boolean;
  /** The ids of the controls that the call named. */
  targets: number[];
  drift(): Promise<Drift | undefined>;
}

const withoutHash = (location: string): string => location.replace(/#.*/s, '');
const withoutQuery = (location: string): string => location.replace(/[?#].*/s, '');

/** A form's answer often differs from its page only by a mark in the query. */
function isSamePage(before: Screen, after: Screen, posted: boolean): boolean {
  const address = posted && before.title === after.title ? withoutQuery : withoutHash;
  const isSameTab = before.kind === 'Page' && before.tab?.number === after.tab?.number;
  return isSameTab && before.nodes.length > 0 && address(before.location) === address(after.location);
}

/** The nodes from the first that stands elsewhere than it did. */
function reordered(before: ScreenNode[], after: ScreenNode[]): ScreenNode[] {
  const from = after.findIndex((node, at) => !before[at] || lookOf(node) !== lookOf(before[at]));
  return from < 0 ? [] : after.slice(from);
}

/** What differs between two screens, in a line or two, with what matters most first. Undefined if nothing does. */
export async function describeChange(before: Screen, after: Screen, call: Circumstances): Promise<Message | undefined> {
  const header = printHeader({ ...after, facts: [] });
  const notices = after.nodes.filter(({ partOf }) => partOf === 'notice');
  const reloaded = call.navigated && isSamePage(before, after, call.posted);
  if (call.navigated && !reloaded) {
    const told = call.posted && notices.length > 0 && { notices: listChanges(notices, after).shown };
    return message('effects/moved', { header, title: after.title, ...told });
  }
  if (!reloaded && fingerprint(before) === fingerprint(after)) return undefined;
  const opened = after.front && JSON.stringify(after.front) !== JSON.stringify(before.front) ? after.front : undefined;
  const was = new Map(before.nodes.filter(isControl).map((node) => [node.id as number | undefined, node]));
  const stillThere = new Set(after.nodes.filter(isControl).map(({ id }) => id as number | undefined));
  // A dialog may repeat the words of the page behind it, and a form that is sent again may bring the same notice again.
  const old = before.nodes.filter(
    (node) => !(opened && !isControl(node)) && !(reloaded && call.posted && node.partOf === 'notice'),
  );
  const fresh = without(steadyNodes(after), old);
  let updated = fresh.filter(({ id }) => was.has(id));
  let added = fresh.filter(({ id, name }) => !was.has(id) && (id || name !== opened?.text));
  let removed = without(steadyNodes(before), after.nodes).filter(({ id }) => !stillThere.has(id));
  const isOnlyReordered = fresh.length + removed.length === 0;

  const drift = removed.length > 0 && !reloaded ? await call.drift() : undefined;
  const [left, entered] = [new Set(drift?.left), new Set(call.movesView ? [] : drift?.entered)];
  // A dialog often locks the page behind it, which then has nothing above.
  const hasWindowScrolled = !before.front === !after.front && (before.above ?? 0) !== (after.above ?? 0);
  const isNews = (node: ScreenNode) =>
    !(node.partOf === 'toolbar' && !call.targets.includes(node.id ?? 0)) && !onlyLostFocus(was.get(node.id), node);
  // A page that has loaded again starts at its top, where all but its notices is old.
  const isInPlace = (node: ScreenNode) =>
    reloaded && hasWindowScrolled ? node.partOf === 'notice' : !entered.has(node.name);
  const isGone = (node: ScreenNode) => !left.has(node.name);
  const scrolled = hasWindowScrolled || Boolean(drift?.hasScrolled && (call.movesView || left.size > 0));
  removed = removed.filter(isGone);
  const hasNews = updated.some(isNews) || added.filter(isInPlace).some(isNews) || (!scrolled && removed.some(isNews));
  const unlisted = hasNews && !scrolled ? added.filter((node) => !isInPlace(node)).length : 0;
  if (hasNews)
    [updated, added, removed] = [
      updated.filter(isNews),
      added.filter(isInPlace).filter(isNews),
      removed.filter(isNews),
    ];
  // The controls at the top of a page that has loaded again were there before, out of view.
  else if (reloaded && hasWindowScrolled) added = added.filter((node) => !isControl(node));

  const order = isOnlyReordered && !scrolled ? reordered(steadyNodes(before), steadyNodes(after)) : [];
  const moved = before.location !== after.location || before.title !== after.title;
  const news = listChanges(added, after, !call.movesView);
  return message('effects/changed', {
    header: reloaded || moved || before.tab?.count !== after.tab?.count ? header : undefined,
    opened,
    closed: after.front ? undefined : before.front?.kind,
    redrawn: before.pixels !== after.pixels,
    scrolled,
    updated: listChanges(updated, after, true, call.targets),
    added: { ...news, more: news.more + unlisted },
    removed: listChanges(removed, before),
    ...(reloaded && { reloaded }),
    ...(order.length > 0 && { reordered: listChanges(order, after, false) }),
  });
}

const onlyLostFocus = (was: ScreenNode | undefined, is: ScreenNode): boolean =>
  was !== undefined &&
  was !== is &&
  printNode({ ...was, states: was.states?.filter((state) => state !== 'focused') }) === printNode(is);

/** Of the notices that appeared during a call, those that neither screen shows. */
export function passedNotices(notices: string[], ...screens: Screen[]): Message | undefined {
  if (notices.length === 0) return undefined;
  // A count or a clock in a notice has moved on.
  const essence = (text: string) => text.replace(/[^\p{L}]/gu, '');
  const shown = screens.map(({ nodes }) => essence(nodes.map(({ name, value = '' }) => name + value).join('')));
  const distinct = new Map(notices.map((text) => [essence(text), text]));
  const isTold = (key: string) =>
    [...shown, ...[...distinct.keys()].filter((other) => other !== key)].some((text) => text.includes(key));
  const passed = [...distinct].filter(([key]) => !isTold(key)).map(([, text]) => text);
  return passed.length > 0 ? message('effects/passed', { notices: passed.slice(-NOTICES_SHOWN) }) : undefined;
}

/** For a call after which the screen is as it was. It may still have sent something, or changed what is out of sight. */
export function unchanged(isUnseen: boolean, sent: readonly Sent[]): Message {
  const { method, url, status } = sent.findLast((one) => one.status) ?? {};
  if (url) return message('effects/sent-unseen', { method, url: withoutQuery(url), status });
  return message(isUnseen ? 'effects/unseen' : 'effects/nothing');
}
