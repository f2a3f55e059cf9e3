import { z } from 'zod';
import type { Effect } from '../../../core/action.ts';
import type { Screen } from '../../../core/screen.ts';
import { parseAddress } from '../addresses.ts';
import { defineCall } from '../browser-driver.ts';
import type { BrowserState } from '../browser-state.ts';
import { effect, fault } from '../faults.ts';
import { navigate } from '../navigate.ts';
import { reload } from './reload.ts';

const MAX_LISTED_TABS = 30;

const hasTabs = (screen: Screen): boolean => (screen.tab?.count ?? 1) > 1;

function addressOf(state: BrowserState, text: string): URL {
  const url = parseAddress(text, state.tabs.current?.loading.url);
  if (!url) throw fault('bad-address', { url: text });
  if (!state.rules.policy.allows(url)) throw state.refusal(url);
  return url;
}

/** The tabs whose title or address holds `query`. Those that may not be opened keep their titles to themselves. */
async function listTabs(state: BrowserState, query = '') {
  const listed = (await state.tabs.list()).map((tab) => {
    const isBarred = tab.url.startsWith('http') && !state.rules.policy.allows(new URL(tab.url));
    return isBarred ? { ...tab, title: '', url: new URL(tab.url).origin } : tab;
  });
  return listed.filter(({ title, url }) => `${title} ${url}`.toLowerCase().includes(query.toLowerCase()));
}

const describe = (state: BrowserState, listed: Awaited<ReturnType<typeof listTabs>>) =>
  listed.slice(0, MAX_LISTED_TABS).map(({ entry, number, title, url }) => ({
    number,
    title: title.slice(0, 100),
    url: url.slice(0, 150),
    current: entry === state.tabs.currentEntry,
  }));

async function openTab(state: BrowserState, url: URL, signal: AbortSignal): Promise<Effect> {
  const plain = (address: string): string => address.replace(/^https?:\/\/(www\.)?|\/?(#.*)?$/g, '');
  const match = (await listTabs(state)).find((tab) =>
    url.hash ? tab.url === url.href : plain(tab.url) === plain(url.href),
  );
  if (match) {
    await state.tabs.switchTo(match.entry);
    return { says: [effect('tab-reused')], navigated: true };
  }
  if (state.tabs.current?.loading.url !== 'about:blank') await state.tabs.open();
  return { ...(await navigate(state, url, signal)), navigated: true };
}

async function switchTab(state: BrowserState, wanted: string | number): Promise<Effect> {
  const text = String(wanted).trim();
  const [all, matching] = await Promise.all([listTabs(state), listTabs(state, text)]);
  const exact = matching.find(({ title }) => title.toLowerCase() === text.toLowerCase());
  const numbered = /^\d+$/.test(text) ? all[Number(text) - 1] : undefined;
  const byTitle = typeof wanted === 'string' ? (exact ?? (matching.length === 1 ? matching[0] : undefined)) : undefined;
  const chosen = numbered ?? byTitle;
  if (!chosen) throw fault('no-tab', { wanted: text, tabs: describe(state, all) });
  const navigated = chosen.entry !== state.tabs.currentEntry;
  await state.tabs.switchTo(chosen.entry);
  return { navigated };
}

/** The calls that move between pages and tabs. */
export const PAGE_CALLS = [
  defineCall({
    name: 'navigate',
    does: 'open-address',
    repeatable: true,
    args: { url: z.string() },
    effect: 'leave',
    run: ({ state, signal }, { url }) => navigate(state, addressOf(state, url), signal),
  }),
  defineCall({
    name: 'reload',
    does: 'switch-view',
    repeatable: true,
    args: {},
    effect: 'leave',
    run: ({ state, signal }) => reload(state, signal),
  }),
  defineCall({
    name: 'tabs',
    does: 'report',
    args: { query: z.string().optional() },
    effect: 'read',
    offered: hasTabs,
    async run({ state }, { query }) {
      const listed = await listTabs(state, query);
      return {
        says: [effect('tabs', { tabs: describe(state, listed), more: Math.max(0, listed.length - MAX_LISTED_TABS) })],
      };
    },
  }),
  defineCall({
    name: 'open_tab',
    does: 'open-address',
    args: { url: z.string() },
    effect: 'leave',
    offered: hasTabs,
    run: ({ state, signal }, { url }) => openTab(state, addressOf(state, url), signal),
  }),
  defineCall({
    name: 'switch_tab',
    does: 'switch-view',
    args: { title_or_number: z.union([z.number().int(), z.string()]) },
    effect: 'leave',
    offered: hasTabs,
    run: ({ state }, { title_or_number }) => switchTab(state, title_or_number),
  }),
  defineCall({
    name: 'close_tab',
    does: 'switch-view',
    args: {},
    effect: 'leave',
    offered: hasTabs,
    async run({ state }) {
      const closing = state.tabs.currentEntry;
      // Closing its last tab would end a browser with a window.
      if (state.tabs.entries.length === 1) await state.tabs.open();
      if (closing) await state.tabs.close(closing);
      return { navigated: true, changed: true };
    },
  }),
];
