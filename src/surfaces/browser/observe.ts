import pRetry, { type RetryContext } from 'p-retry';
import type { Screen, ScreenNode } from '../../core/screen.ts';
import type { BrowserState } from './browser-state.ts';
import { ProtocolError } from './cdp/connection.ts';
import { DialogOpened, unreadable } from './faults.ts';
import { type Gathered, gather } from './gather.ts';
import { awaitNavigation } from './settle.ts';
import type { Tab } from './tab.ts';

const MAX_NODES = 600;
const MAX_CHARACTERS = 16_000;
const MAX_TEXT = 4000;
const MAX_LOCATION = 300;
const RETRIES = 3;

const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

export function header(state: BrowserState, tab: Tab): Omit<Screen, 'nodes'> {
  const { entries } = state.tabs;
  return {
    kind: 'Page',
    title: clip(tab.title, MAX_LOCATION),
    location: clip(tab.loading.url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'), 2000),
    tab: { number: entries.findIndex((entry) => entry.tab === tab) + 1, count: entries.length },
  };
}

export function toScreen(
  state: BrowserState,
  tab: Tab,
  { found, front, above, below, unvisited, drawn }: Gathered,
): Screen {
  const nodes: ScreenNode[] = [];
  let characters = 0;
  for (const { node: seen, document } of found) {
    const { key, ...node } = seen;
    node.name = clip(node.name, MAX_TEXT);
    characters += node.name.length + (node.value?.length ?? 0) + (node.options?.join().length ?? 0) + (key ? 16 : 1);
    if (nodes.length === MAX_NODES || characters > MAX_CHARACTERS) break;
    nodes.push(key ? { id: state.idOf(tab, document, key), ...node } : node);
  }
  const cut = found.length - nodes.length + unvisited;
  return {
    ...header(state, tab),
    nodes,
    ...(front && { front }),
    ...(above && { above }),
    ...(below && { below }),
    ...(cut && { cut }),
    ...(drawn && { drawn }),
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
  whole: boolean,
  signal?: AbortSignal,
): Promise<Gathered & { tab: Tab }> {
  const look = async () => {
    const tab = await state.tabs.ensure();
    if (await awaitNavigation(tab, signal)) await (await tab.main()).callWithin(2000, 'settle', 2000);
    if (tab.state === 'frozen') await tab.answer(tab.session.send('Runtime.evaluate', { expression: '0' }), 3000);
    requireAllowed(state, tab);
    return { ...(await gather(await tab.main(), { whole })), tab };
  };
  const shouldRetry = ({ error }: RetryContext) => error instanceof ProtocolError;
  return pRetry(look, { retries: RETRIES, minTimeout: 0, shouldRetry }).catch((error) => {
    throw error instanceof ProtocolError ? unreadable(error) : error;
  });
}

export async function observe(state: BrowserState, signal?: AbortSignal): Promise<Screen> {
  try {
    const gathered = await gatherTab(state, false, signal);
    gathered.tab.title = gathered.title;
    state.inView = gathered.documents;
    state.scrollsSideways = gathered.scrollsSideways;
    state.forgetGoneDocuments();
    return toScreen(state, gathered.tab, gathered);
  } catch (error) {
    const tab = state.tabs.current;
    if (!(error instanceof DialogOpened) || !tab) throw error;
    if (!tab.dialog) return observe(state, signal);
    const { type, message, defaultPrompt } = tab.dialog;
    const nodes = defaultPrompt ? [{ role: 'text', name: clip(defaultPrompt, MAX_TEXT) }] : [];
    return { ...header(state, tab), front: { kind: type, text: clip(message, MAX_TEXT) }, nodes };
  }
}
