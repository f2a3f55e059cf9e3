import pTimeout from 'p-timeout';
import { ErrandError } from '../../core/errors.ts';
import type { Surface } from '../../core/surface.ts';
import { ignore, type Session } from './cdp/connection.ts';
import { readStorage, restoreSignIn, type SignIn, signInSchema } from './sign-in.ts';
import type { Tabs } from './tabs.ts';

const COOKIES_MS = 5000;

/** A context's cookies, and the storage of each site as it was when last in front. */
export function contextState(
  tabs: Tabs,
  root: Session,
  context: { browserContextId: string },
): Pick<Surface, 'saveState' | 'restoreState'> {
  const storage: SignIn['storage'] = {};
  return {
    async saveState() {
      const tab = tabs.current;
      const [{ cookies }] = await Promise.all([
        pTimeout(root.send('Storage.getCookies', context), { milliseconds: COOKIES_MS }),
        tab?.isLive && readStorage(tab.session, storage).catch(ignore),
      ]);
      return cookies.length + Object.keys(storage).length > 0 ? signInSchema.parse({ cookies, storage }) : undefined;
    },
    async restoreState(state) {
      const { data } = signInSchema.safeParse(state);
      if (!data) throw new ErrandError('input', 'The cookies kept for this run are damaged.');
      Object.assign(storage, data.storage);
      // A saved sign-in has been loaded again, and the run may have signed out of it since.
      await root.send('Storage.clearCookies', context);
      await restoreSignIn(data, await tabs.ensure());
    },
  };
}
