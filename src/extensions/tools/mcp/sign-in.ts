import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ErrandError, errorText } from '../../../core/errors.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { connect, httpTransport } from './connect.ts';
import type { Wait } from './mcp-server.ts';
import type { ServerConfig } from './server-config.ts';
import { fileStore, oauthProvider, type SignIn, signInFile } from './sign-in-store.ts';

const PATIENCE_SECONDS = 300;

/** The answer that the browser brings back. One without our `state` is not an answer to our question. */
const answerAt = (listener: Server, state: string): Promise<URLSearchParams> =>
  new Promise((resolve) =>
    listener.on('request', (request, response) => {
      const answer = URL.parse(request.url ?? '', 'http://127.0.0.1')?.searchParams;
      if (answer?.get('state') !== state) return void response.writeHead(404).end();
      response.writeHead(200, { 'content-type': 'text/plain' });
      response.end('You can close this tab and go back to Errand.', () => resolve(answer));
    }),
  );

/**
 * Signs in to a server by OAuth; `show` gets the address at which the user agrees. An earlier sign-in is replaced
 * only by one that worked. Resolves to false if the server asks for none.
 */
export async function signIn(
  config: ServerConfig,
  home: string,
  wait: Wait,
  show: (url: string) => void,
): Promise<boolean> {
  const listener = createServer();
  try {
    await once(listener.listen(config.oauth.callbackPort ?? 0, '127.0.0.1'), 'listening');
    const state = randomUUID();
    const answered = answerAt(listener, state);
    const draft: SignIn = { redirectUrl: `http://127.0.0.1:${(listener.address() as AddressInfo).port}/callback` };
    let address: URL | undefined;
    const store = { read: () => draft, write: (changed: SignIn) => void Object.assign(draft, changed) };
    const authProvider = {
      ...oauthProvider(config, store, (url) => {
        address = url;
      }),
      state: () => state,
    };
    try {
      await (await connect(config, { ...wait, authProvider })).close();
      return false;
    } catch (error) {
      if (!address) throw (error as Error).cause;
    }
    show(address.href);
    const late = new Error(`nobody agreed within ${PATIENCE_SECONDS / 60} minutes`);
    await withinSeconds(PATIENCE_SECONDS, wait.signal, late, async () =>
      httpTransport(config, false, authProvider).finishAuth(await answered),
    );
    fileStore(signInFile(home, config)).write(draft);
    return true;
  } catch (error) {
    wait.signal.throwIfAborted();
    const reason = errorText(error).replace(/\.$/, '');
    const advice = /registration/.test(reason) ? ` Give it "oauth": {"clientId": "…"} in ${config.file}.` : '';
    throw new ErrandError('setup', `Could not sign in to "${config.name}": ${reason}.${advice}`, { cause: error });
  } finally {
    listener.closeAllConnections();
    listener.close();
  }
}
