import pTimeout from 'p-timeout';
import { ErrandError } from '../../core/errors.ts';
import type { Surface } from '../../core/surface.ts';
import { ignore, type Session } from './cdp/connection.ts';
import { isEmpty, readIndexedDb, readStorage, restoreSignIn, type SignIn, signInSchema } from './sign-in.ts';
import type { Tabs } from './tabs.ts';

const COOKIES_MS = 5000;

const withoutDatabases = (storage: SignIn['storage']): SignIn['storage'] =>
  Object.fromEntries(Object.entries(storage).map(([origin, { local, session }]) => [origin, { local, session }]));

/** A context's cookies, and the storage of each site as it was when last in front. */
export function contextState(
  tabs: Tabs,
  root: Session,
  context: { browserContextId: string },
  first?: SignIn,
): Pick<Surface, 'saveState' | 'restoreState'> {
  const storage = { ...first?.storage };
  return {
    async saveState(whole) {
      const tab = tabs.current;
      const [{ cookies }] = await Promise.all([
        pTimeout(root.send('Storage.getCookies', context), { milliseconds: COOKIES_MS }),
        tab?.isLive && readStorage(tab.session, storage).catch(ignore),
      ]);
      if (whole && tab?.isLive && !tab.dialog) await readIndexedDb(tab.session, storage);
      const signIn = signInSchema.parse({ cookies, storage: whole ? storage : withoutDatabases(storage) });
      return isEmpty(signIn) ? undefined : signIn;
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
