import type { Screen, ScreenNode } from '../../core/screen.ts';
import { ProtocolError } from './cdp/connection.ts';
import { DialogOpened, fault } from './faults.ts';
import { type Gathered, gather } from './gather.ts';
import { awaitNavigation } from './settle.ts';
import type { Tab } from './tab.ts';
import type { Workspace } from './workspace.ts';

const MAX_NODES = 600;
const MAX_CHARACTERS = 16_000;
const MAX_TEXT = 4000;
const MAX_LOCATION = 300;
const ATTEMPTS = 4;

const clip = (text: string, length: number): string => (text.length > length ? `${text.slice(0, length)}…` : text);

export function header(workspace: Workspace, tab: Tab): Omit<Screen, 'nodes'> {
  const { entries } = workspace.tabs;
  return {
    kind: 'Page',
    title: clip(tab.title, MAX_LOCATION),
    location: clip(tab.loading.url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'), 2000),
    tab: { number: entries.findIndex((entry) => entry.tab === tab) + 1, count: entries.length },
  };
}

function toScreen(workspace: Workspace, tab: Tab, { found, front, above, below, unvisited, drawn }: Gathered): Screen {
  const nodes: ScreenNode[] = [];
  let characters = 0;
  for (const { node: seen, document } of found) {
    const { key, ...node } = seen;
    node.name = clip(node.name, MAX_TEXT);
    characters += node.name.length + (node.value?.length ?? 0) + (node.options?.join().length ?? 0) + (key ? 16 : 1);
    if (nodes.length === MAX_NODES || characters > MAX_CHARACTERS) break;
    nodes.push(key ? { id: workspace.idOf(document, key), ...node } : node);
  }
  const cut = found.length - nodes.length + unvisited;
  return {
    ...header(workspace, tab),
    nodes,
    ...(front && { front }),
    ...(above && { above }),
    ...(below && { below }),
    ...(cut && { cut }),
    ...(drawn && { drawn }),
  };
}

/** A tab of the user's, or one restored from history, can be somewhere that no request of ours led to. */
export function requireAllowed(workspace: Workspace, tab: Tab): void {
  const url = URL.canParse(tab.loading.url) ? new URL(tab.loading.url) : undefined;
  if (url?.protocol.startsWith('http') && !workspace.rules.policy.allows(url)) throw workspace.refusal(url);
}

/** Looks at the current tab, again if the page is replaced meanwhile. */
export async function gatherTab(
  workspace: Workspace,
  whole: boolean,
  signal?: AbortSignal,
): Promise<Gathered & { tab: Tab }> {
  for (let attempt = 1; ; attempt++) {
    const tab = await workspace.tabs.ensure();
    try {
      if (await awaitNavigation(tab, signal)) await (await tab.main()).callWithin(2000, 'settle', 2000);
      if (tab.state === 'frozen') await tab.answer(tab.session.send('Runtime.evaluate', { expression: '0' }), 3000);
      requireAllowed(workspace, tab);
      return { ...(await gather(await tab.main(), { whole })), tab };
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      if (attempt === ATTEMPTS) throw fault('unreadable', { reason: error.message.split('\n')[0] });
    }
  }
}

export async function observe(workspace: Workspace, signal?: AbortSignal): Promise<Screen> {
  try {
    const gathered = await gatherTab(workspace, false, signal);
    gathered.tab.title = gathered.title;
    workspace.inView = gathered.documents;
    workspace.scrollsSideways = gathered.scrollsSideways;
    workspace.forgetGoneDocuments();
    return toScreen(workspace, gathered.tab, gathered);
  } catch (error) {
    const tab = workspace.tabs.current;
    if (!(error instanceof DialogOpened) || !tab) throw error;
    if (!tab.dialog) return observe(workspace, signal);
    const { type, message, defaultPrompt } = tab.dialog;
    const nodes = defaultPrompt ? [{ role: 'text', name: clip(defaultPrompt, MAX_TEXT) }] : [];
    return { ...header(workspace, tab), front: { kind: type, text: clip(message, MAX_TEXT) }, nodes };
  }
}
