import type { Effect } from '../../../core/action.ts';
import type { BrowserState } from '../browser-state.ts';
import { effect } from '../faults.ts';
import { navigate } from '../navigate.ts';
import { perform } from '../perform.ts';
import type { Tab } from '../tab.ts';

/** The browser's own keys for it, which a page gets first. */
export const RELOAD_KEYS = /^((Control|Shift)\+)?F5$|^(Control|Meta)\+(Shift\+)?r$/;

/** Of a page that was there before we came, only the history tells. */
async function answersForm(tab: Tab): Promise<boolean> {
  if (tab.loading.commits > 0) return tab.loading.wasPosted;
  const { currentIndex, entries } = await tab.answer(tab.session.send('Page.getNavigationHistory'));
  return entries[currentIndex]?.transitionType === 'form_submit';
}

/** Loads the page again. The answer to a form is asked for by its address, as a true reload would send the form twice. */
export async function reload(state: BrowserState, signal: AbortSignal): Promise<Effect> {
  const tab = await state.tabs.ensure();
  const url = new URL(tab.loading.url);
  if (tab.isBroken) return navigate(state, url, signal);
  if (await answersForm(tab)) {
    url.hash = '';
    const loaded = await navigate(state, url, signal);
    return { ...loaded, says: [effect('not-posted-again'), ...(loaded.says ?? [])] };
  }
  return perform(state, signal, async () => {
    tab.loading.expect(2000);
    await tab.answer(tab.session.send('Page.reload'));
    return undefined;
  });
}
