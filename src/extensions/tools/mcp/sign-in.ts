import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  auth,
  computeScopeUnion,
  createFetchWithInit,
  discoverOAuthServerInfo,
  extractWWWAuthenticateParams,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { ErrandError, errorText } from '../../../core/errors.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { connect, httpTransport, serverFetch } from './connect.ts';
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

type Challenge = ReturnType<typeof extractWWWAuthenticateParams>;

/** What a server asks of a stranger who connects and lists its tools. Undefined if it lets them. */
async function challengeOf(config: ServerConfig, wait: Wait): Promise<Challenge | undefined> {
  let challenge: Challenge | undefined;
  const watched: FetchLike = async (url, init) => {
    const response = await serverFetch(url, init);
    const asked = extractWWWAuthenticateParams(response);
    if (response.status === 401 || asked.error === 'insufficient_scope') challenge = asked;
    return response;
  };
  try {
    const client = await connect(config, { ...wait, fetch: watched });
    await client
      .listTools(undefined, { signal: wait.signal, timeout: wait.seconds * 1000 })
      .finally(() => client.close());
  } catch (error) {
    if (!challenge) throw error instanceof ErrandError ? error.cause : error;
  }
  return challenge;
}

/** A damaged sign-in is what a new one replaces. */
function earlierSignIn(file: string): Partial<SignIn> {
  try {
    return fileStore(file).read();
  } catch {
    return {};
  }
}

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
  const file = signInFile(home, config);
  const { wanted, tokens } = earlierSignIn(file);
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
    const challenge = await challengeOf(config, wait);
    const silent = new Error(`it gave no answer in ${wait.seconds} s`);
    await withinSeconds(wait.seconds, wait.signal, silent, async (signal) => {
      const fetchFn = createFetchWithInit((url, init) => serverFetch(url, { ...init, signal }), {
        headers: config.headers,
      });
      const resourceMetadataUrl = challenge?.resourceMetadataUrl ?? URL.parse(wanted?.metadata ?? '') ?? undefined;
      const serverUrl = config.url ?? '';
      const found = await discoverOAuthServerInfo(serverUrl, { resourceMetadataUrl, fetchFn }).catch((error) => {
        if (challenge || wanted) throw error;
      });
      // A server may let anyone list its tools, and ask for a sign-in only when one is called.
      if (!(challenge || wanted || found?.resourceMetadata || found?.authorizationServerMetadata)) return;
      const usual =
        computeScopeUnion(challenge?.scope, config.oauth.scope) ?? found?.resourceMetadata?.scopes_supported?.join(' ');
      const scope = computeScopeUnion(usual, wanted?.scope, wanted && tokens?.scope);
      await auth(authProvider, { serverUrl, resourceMetadataUrl, scope, fetchFn });
    });
    if (!address) return false;
    show(address.href);
    const late = new Error(`nobody agreed within ${PATIENCE_SECONDS / 60} minutes`);
    await withinSeconds(PATIENCE_SECONDS, wait.signal, late, async () =>
      httpTransport(config, false, { authProvider }).finishAuth(await answered),
    );
    fileStore(file).write({ ...draft, ...(wanted && { wanted }) });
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
