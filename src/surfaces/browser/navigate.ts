import type { Effect } from '../../core/action.ts';
import { ProtocolError } from './cdp/connection.ts';
import { fault } from './faults.ts';
import { perform } from './perform.ts';
import { NAVIGATION_MS } from './settle.ts';
import type { Workspace } from './workspace.ts';

/** Loads an address in the current tab. A frozen or crashed tab is replaced first. */
export async function navigate(workspace: Workspace, url: URL, signal?: AbortSignal): Promise<Effect> {
  const { tabs, rules } = workspace;
  if (!rules.policy.allows(url)) throw workspace.refusal(url);
  const broken = tabs.current?.isBroken ? tabs.currentEntry : undefined;
  if (broken) {
    await tabs.open();
    await tabs.close(broken);
  }
  return perform(workspace, signal, async (tab) => {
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
