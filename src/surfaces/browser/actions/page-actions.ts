import { z } from 'zod';
import { type Action, defineAction, type Effect } from '../../../core/action.ts';
import type { Screen } from '../../../core/screen.ts';
import { parseAddress } from '../addresses.ts';
import { effect, fault } from '../faults.ts';
import { navigate } from '../navigate.ts';
import { perform } from '../perform.ts';
import type { Tab } from '../tab.ts';
import type { Workspace } from '../workspace.ts';

const MAX_LISTED_TABS = 30;

const hasTabs = (screen: Screen): boolean => (screen.tab?.count ?? 1) > 1;

async function goBack(workspace: Workspace, tab: Tab): Promise<undefined> {
  const { currentIndex, entries } = await tab.answer(tab.session.send('Page.getNavigationHistory'));
  const previous = entries[currentIndex - 1];
  if (!previous || (currentIndex === 1 && previous.url === 'about:blank')) {
    throw fault('no-history', { hasTabs: workspace.tabs.entries.length > 1 });
  }
  tab.loading.expect(2000);
  await tab.answer(tab.session.send('Page.navigateToHistoryEntry', { entryId: previous.id }));
}

/** The calls that move between pages and tabs. */
export function pageActions(workspace: () => Workspace): Action[] {
  function addressOf(text: string): URL {
    const url = parseAddress(text, workspace().tabs.current?.loading.url);
    if (!url) throw fault('bad-address', { url: text });
    if (!workspace().rules.policy.allows(url)) throw workspace().refusal(url);
    return url;
  }

  /** The tabs whose title or address holds `query`. Those that may not be opened keep their titles to themselves. */
  async function listTabs(query = '') {
    const listed = (await workspace().tabs.list()).map((tab) => {
      const isBarred = tab.url.startsWith('http') && !workspace().rules.policy.allows(new URL(tab.url));
      return isBarred ? { ...tab, title: '', url: new URL(tab.url).origin } : tab;
    });
    return listed.filter(({ title, url }) => `${title} ${url}`.toLowerCase().includes(query.toLowerCase()));
  }

  const describe = (listed: Awaited<ReturnType<typeof listTabs>>) =>
    listed.slice(0, MAX_LISTED_TABS).map(({ entry, number, title, url }) => ({
      number,
      title: title.slice(0, 100),
      url: url.slice(0, 150),
      current: entry === workspace().tabs.currentEntry,
    }));

  async function openTab(url: URL, signal: AbortSignal): Promise<Effect> {
    const plain = (address: string): string => address.replace(/^https?:\/\/(www\.)?|\/?(#.*)?$/g, '');
    const match = (await listTabs()).find((tab) =>
      url.hash ? tab.url === url.href : plain(tab.url) === plain(url.href),
    );
    if (match) {
      await workspace().tabs.switchTo(match.entry);
      return { says: [effect('tab-reused')], navigated: true };
    }
    if (workspace().tabs.current?.loading.url !== 'about:blank') await workspace().tabs.open();
    return { ...(await navigate(workspace(), url, signal)), navigated: true };
  }

  async function switchTab(wanted: string | number): Promise<Effect> {
    const text = String(wanted).trim();
    const [all, matching] = await Promise.all([listTabs(), listTabs(text)]);
    const exact = matching.find(({ title }) => title.toLowerCase() === text.toLowerCase());
    const numbered = /^\d+$/.test(text) ? all[Number(text) - 1] : undefined;
    const byTitle =
      typeof wanted === 'string' ? (exact ?? (matching.length === 1 ? matching[0] : undefined)) : undefined;
    const chosen = numbered ?? byTitle;
    if (!chosen) throw fault('no-tab', { wanted: text, tabs: describe(all) });
    const navigated = chosen.entry !== workspace().tabs.currentEntry;
    await workspace().tabs.switchTo(chosen.entry);
    return { navigated };
  }

  return [
    defineAction({
      name: 'navigate',
      does: 'open-address',
      repeatable: true,
      args: z.object({ url: z.string() }),
      effect: 'leave',
      run: ({ url }, { signal }) => navigate(workspace(), addressOf(url), signal),
    }),
    defineAction({
      name: 'back',
      does: 'switch-view',
      args: z.object({}),
      effect: 'leave',
      offered: () => workspace().tabs.current?.loading.hasHistory ?? false,
      run: async (_, { signal }) => ({
        ...(await perform(workspace(), signal, (tab) => goBack(workspace(), tab))),
        navigated: true,
      }),
    }),
    defineAction({
      name: 'tabs',
      does: 'report',
      args: z.object({ query: z.string().optional() }),
      effect: 'read',
      offered: hasTabs,
      async run({ query }) {
        const listed = await listTabs(query);
        return {
          says: [effect('tabs', { tabs: describe(listed), more: Math.max(0, listed.length - MAX_LISTED_TABS) })],
        };
      },
    }),
    defineAction({
      name: 'open_tab',
      does: 'open-address',
      args: z.object({ url: z.string() }),
      effect: 'leave',
      offered: hasTabs,
      run: ({ url }, { signal }) => openTab(addressOf(url), signal),
    }),
    defineAction({
      name: 'switch_tab',
      does: 'switch-view',
      args: z.object({ title_or_number: z.union([z.number().int(), z.string()]) }),
      effect: 'leave',
      offered: hasTabs,
      run: ({ title_or_number }) => switchTab(title_or_number),
    }),
    defineAction({
      name: 'close_tab',
      does: 'switch-view',
      args: z.object({}),
      effect: 'leave',
      offered: hasTabs,
      async run() {
        const closing = workspace().tabs.currentEntry;
        // Closing its last tab would end a browser with a window.
        if (workspace().tabs.entries.length === 1) await workspace().tabs.open();
        if (closing) await workspace().tabs.close(closing);
        return { navigated: true, changed: true };
      },
    }),
  ];
}
