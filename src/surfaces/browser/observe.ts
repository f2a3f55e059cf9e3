import pRetry, { type RetryContext } from 'p-retry';
import type { Screen, ScreenNode } from '../../core/screen.ts';
import { shorten } from '../../util/text.ts';
import type { BrowserState } from './browser-state.ts';
import { ProtocolError } from './cdp/connection.ts';
import { DialogOpened, unreadable } from './faults.ts';
import { type Found, type Gathered, gather } from './gather.ts';
import { frontOf } from './native-dialog.ts';
import type { View } from './page/look.ts';
import { awaitNavigation } from './settle.ts';
import type { Tab } from './tab.ts';

const MAX_NODES = 600;
const MAX_CHARACTERS = 16_000;
const MAX_TEXT = 4000;
const MAX_LOCATION = 300;
const RETRIES = 3;

export function header(state: BrowserState, tab: Tab): Omit<Screen, 'nodes'> {
  const { entries } = state.tabs;
  return {
    kind: 'Page',
    title: shorten(tab.title, MAX_LOCATION),
    location: shorten(tab.loading.url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'), 2000),
    tab: { number: entries.findIndex((entry) => entry.tab === tab) + 1, count: entries.length },
  };
}

/** Gives controls their ids. An address becomes a number, so that no secret in it need be hidden. */
export function screenNodes(state: BrowserState, tab: Tab, found: Found[]): ScreenNode[] {
  const numbers = new Map<string, number>();
  return found.map(({ node: { key, destination, ...node }, document }) => {
    if (destination) node.leadsTo = numbers.get(destination) ?? numbers.set(destination, numbers.size + 1).size;
    return key ? { id: state.idOf(tab, document, key), ...node } : node;
  });
}

export function toScreen(
  state: BrowserState,
  tab: Tab,
  { found, front, above, below, unvisited, drawings }: Gathered,
): Screen {
  let characters = 0;
  const fits = found.findIndex(({ node }, index) => {
    node.name = shorten(node.name, MAX_TEXT);
    characters +=
      node.name.length + (node.value?.length ?? 0) + (node.options?.join().length ?? 0) + (node.key ? 16 : 1);
    return index === MAX_NODES || characters > MAX_CHARACTERS;
  });
  const nodes = screenNodes(state, tab, fits < 0 ? found : found.slice(0, fits));
  const cut = found.length - nodes.length + unvisited;
  return {
    ...header(state, tab),
    nodes,
    ...(front && { front }),
    ...(above && { above }),
    ...(below && { below }),
    ...(cut && { cut }),
    ...(drawings.length > 0 && { drawn: true, drawings }),
  };
}

/** A tab of the user's, or one restored from history, can be somewhere that no request of ours led to. */
export function requireAllowed(state: BrowserState, tab: Tab): void {
  const url = URL.canParse(tab.loading.url) ? new URL(tab.loading.url) : undefined;
  if (url?.protocol.startsWith('http') && !state.rules.policy.allows(url)) throw state.refusal(url);
}

/** Looks at the current tab, again if the page is replaced meanwhile. */
export async function gatherTab(
  state: BrowserState,
  view: View,
  signal?: AbortSignal,
): Promise<Gathered & { tab: Tab }> {
  const look = async () => {
    const tab = await state.tabs.ensure();
    if (await awaitNavigation(tab, signal)) await (await tab.main()).callWithin(2000, 'settle', 2000);
    if (tab.state === 'frozen') await tab.answer(tab.session.send('Runtime.evaluate', { expression: '0' }), 3000);
    requireAllowed(state, tab);
    return { ...(await gather(await tab.main(), view)), tab };
  };
  const shouldRetry = ({ error }: RetryContext) => error instanceof ProtocolError;
  return pRetry(look, { retries: RETRIES, minTimeout: 0, shouldRetry }).catch((error) => {
    throw error instanceof ProtocolError ? unreadable(error) : error;
  });
}

export async function observe(state: BrowserState, signal?: AbortSignal): Promise<Screen> {
  try {
    const gathered = await gatherTab(state, {}, signal);
    gathered.tab.title = gathered.title;
    state.inView = gathered.documents;
    state.scrollsSideways = gathered.scrollsSideways;
    state.forgetGoneDocuments();
    return toScreen(state, gathered.tab, gathered);
  } catch (error) {
    const tab = state.tabs.current;
    if (!(error instanceof DialogOpened) || !tab) throw error;
    if (!tab.dialog) return observe(state, signal);
    const { defaultPrompt } = tab.dialog;
    const nodes = defaultPrompt ? [{ role: 'text', name: shorten(defaultPrompt, MAX_TEXT) }] : [];
    return { ...header(state, tab), front: frontOf(tab.dialog), nodes };
  }
}
