import { setTimeout as sleep } from 'node:timers/promises';
import ms from 'ms';
import pTimeout from 'p-timeout';
import { ErrandError } from '../../core/errors.ts';
import { startBrowser } from './browser-provider.ts';
import { ignore, type Session } from './cdp/connection.ts';
import { parseProxy } from './network-rules.ts';
import type { BrowserSettings } from './settings.ts';
import { readIndexedDb, readStorage, type SignIn } from './sign-in.ts';
import { userAddress } from './visit.ts';

const POLL_MS = 500;
const OPEN_MS = 30_000;
const LONGEST_MS = ms('30 minutes');

/**
 * Shows a page in a window of its own, with none of our scripts in it, until the person closes the window or
 * `finished` resolves. The state is read again and again, as a closed window can no longer be asked.
 */
export async function recordSignIn(
  address: string,
  settings: BrowserSettings,
  { cache, signal, finished }: { cache: string; signal: AbortSignal; finished(): Promise<unknown> },
): Promise<SignIn> {
  const url = userAddress(address).href;
  const proxyServer = parseProxy(settings.proxy)?.server;
  const browser = await startBrowser({ ...settings, headed: true, cdp: undefined }, cache);
  const { root } = browser.connection;
  const signIn: SignIn = { cookies: [], storage: {} };
  const sessions = new Map<string, Session>();
  async function sessionOf(targetId: string): Promise<Session> {
    const session =
      sessions.get(targetId) ??
      root.child((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
    sessions.set(targetId, session);
    return session;
  }
  try {
    const context = await root.send('Target.createBrowserContext', { proxyServer });
    const first = await sessionOf(
      (await root.send('Target.createTarget', { url: 'about:blank', ...context })).targetId,
    );
    // A page that asks for a name and password does not answer until the person has, so lateness is no fault.
    const opened = await pTimeout(first.send('Page.navigate', { url }), { milliseconds: OPEN_MS }).catch(ignore);
    if (opened?.errorText && !/AUTH|ABORTED/.test(opened.errorText)) {
      throw new ErrandError(
        'input',
        `Cannot open ${url}: ${opened.errorText.replace('net::', '')}. Check the address.`,
      );
    }
    /** Returns whether a tab is still open. */
    const read = async (): Promise<boolean> => {
      const { targetInfos } = await root.send('Target.getTargets');
      const tabs = targetInfos.filter(
        (one) => one.type === 'page' && one.browserContextId === context.browserContextId,
      );
      await Promise.allSettled(
        tabs.map(async ({ targetId }) => {
          const tab = await sessionOf(targetId);
          await readStorage(tab, signIn.storage);
          await readIndexedDb(tab, signIn.storage);
        }),
      );
      const { cookies } = await root.send('Storage.getCookies', context);
      if (tabs.length || cookies.length) signIn.cookies = cookies;
      return tabs.length > 0;
    };
    const done = finished().then(() => true);
    const deadline = performance.now() + LONGEST_MS;
    for (let isLast = false; (await read().catch(ignore)) && !isLast; ) {
      if (performance.now() > deadline)
        throw new ErrandError('input', 'Nobody signed in within 30 minutes. Try again.');
      isLast = await Promise.race([done, sleep(POLL_MS, false)]);
      signal.throwIfAborted();
    }
    return signIn;
  } finally {
    await browser.close();
  }
}
