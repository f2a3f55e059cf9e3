const WEB_STORES =
  /^https:\/\/(chromewebstore\.google\.com|chrome\.google\.com\/webstore|microsoftedge\.microsoft\.com\/addons)/;

/** Whether Errand may work at an address. Chrome keeps its own pages from us, and we keep the studio from the agent. */
export function isOpenToUs(address: string, serverPort: number): boolean {
  // A new tab has no address until its page arrives.
  if (address === '' || address.startsWith('about:blank')) return true;
  if (!/^(https?|file|blob|data):/.test(address) || WEB_STORES.test(address)) return false;
  const { hostname, port } = new URL(address);
  return !(Number(port) === serverPort && ['127.0.0.1', 'localhost', '[::1]'].includes(hostname));
}

export interface Page {
  tabId: number;
  /** The tab's id in the DevTools protocol. */
  targetId: string;
  title: string;
  url: string;
}

/** Every tab. The debugger lists them without attaching, which spares us the `tabs` permission. */
export async function listPages(): Promise<Page[]> {
  const targets = await chrome.debugger.getTargets();
  return targets
    .flatMap(({ tabId, id, title, url }) => (tabId === undefined ? [] : [{ tabId, targetId: id, title, url }]))
    .sort((a, b) => a.tabId - b.tabId);
}

export async function activePage(windowId: number): Promise<Page | undefined> {
  const [[active], pages] = await Promise.all([chrome.tabs.query({ active: true, windowId }), listPages()]);
  return pages.find(({ tabId }) => tabId === active?.id);
}
