import type { Effect } from '../../core/action.ts';
import type { BrowserState } from './browser-state.ts';
import { ProtocolError } from './cdp/connection.ts';
import { fault } from './faults.ts';
import { perform } from './perform.ts';
import { NAVIGATION_MS } from './settle.ts';
import type { Tab } from './tab.ts';

/** Loads an address in the current tab. A frozen or crashed tab is replaced first. */
export async function navigate(state: BrowserState, url: URL, signal?: AbortSignal): Promise<Effect> {
  const { tabs, rules } = state;
  if (!rules.policy.allows(url)) throw state.refusal(url);
  const broken = tabs.current?.isBroken ? tabs.currentEntry : undefined;
  if (broken) {
    await tabs.open();
    await tabs.close(broken);
  }
  return perform(state, signal, async (tab) => {
    const { loading } = tab;
    const { commits } = loading;
    loading.expect();
    try {
      const { loaderId, errorText } = await tab.answer(
        tab.session.send('Page.navigate', { url: url.href }),
        NAVIGATION_MS,
      );
      if (!loaderId || errorText === 'net::ERR_ABORTED') loading.stopExpecting();
      else if (errorText) loading.failure = errorText.replace('net::', '');
      // The old page may have stopped loading meanwhile, which looks like the end of this navigation.
      else if (loading.commits === commits) loading.expect();
    } catch (error) {
      if (!(error instanceof ProtocolError) || loading.commits > commits) throw error;
      tab.stopLoading();
      throw /invalid url/i.test(error.message)
        ? fault('bad-address', { url: url.href })
        : fault('no-answer', { seconds: NAVIGATION_MS / 1000 });
    }
    return undefined;
  });
}

export async function goBack(state: BrowserState, tab: Tab): Promise<void> {
  const { currentIndex, entries } = await tab.answer(tab.session.send('Page.getNavigationHistory'));
  const previous = entries[currentIndex - 1];
  if (!previous || (currentIndex === 1 && previous.url === 'about:blank')) {
    throw fault('no-history', { hasTabs: state.tabs.entries.length > 1 });
  }
  tab.loading.expect(2000);
  await tab.answer(tab.session.send('Page.navigateToHistoryEntry', { entryId: previous.id }));
}
