import { setTimeout as sleep } from 'node:timers/promises';
import {
  type AuthProvider,
  auth,
  computeScopeUnion,
  extractWWWAuthenticateParams,
  type FetchLike,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import pLimit, { type LimitFunction } from 'p-limit';
import { takeLock } from '../../../util/take-lock.ts';
import { serverFetch } from './connect.ts';
import type { ServerConfig } from './server-config.ts';
import { fileStore, oauthProvider, signInFile } from './sign-in-store.ts';

const RENEW_MS = 30_000;
const LOCK_POLL_MS = 25;

/** By file, as several servers' entries may have one address. */
const queues = new Map<string, LimitFunction>();

/** One renewal at a time among all processes: a refresh token that is used twice may cost the whole sign-in. */
function alone(file: string, work: () => Promise<void>): Promise<void> {
  const queue = queues.get(file) ?? pLimit(1);
  queues.set(file, queue);
  return queue(async () => {
    const signal = AbortSignal.timeout(2 * RENEW_MS);
    let release = takeLock(`${file}.lock`);
    while (!release) release = await sleep(LOCK_POLL_MS, undefined, { signal }).then(() => takeLock(`${file}.lock`));
    await work().finally(release);
  });
}

const isToolCall = (init: RequestInit | undefined): boolean => /"method":"tools\/call"/.test(String(init?.body));

/**
 * What a connection needs to use the stored sign-in, and to renew it with nobody there. What only a person can grant
 * is noted for `errand tools login`.
 */
export function storedSignIn(config: ServerConfig, home: string) {
  const file = signInFile(home, config);
  const store = fileStore(file);
  const sentWith = new WeakMap<Response, string | null>();

  const watched: FetchLike = async (url, init) => {
    const response = await serverFetch(url, init);
    if (response.status !== 401 && response.status !== 403) return response;
    sentWith.set(response, new Headers(init?.headers).get('authorization'));
    const { error, scope, resourceMetadataUrl } = extractWWWAuthenticateParams(response);
    const isNews =
      error === 'insufficient_scope' || (response.status === 401 && isToolCall(init) && !store.read().tokens);
    if (isNews && response.headers.has('www-authenticate')) {
      const note = async () => {
        const old = store.read();
        const metadata = resourceMetadataUrl?.href ?? old.wanted?.metadata;
        store.write({ ...old, wanted: { scope: computeScopeUnion(old.wanted?.scope, scope), metadata } });
      };
      await (store.read().tokens ? alone(file, note) : note());
    }
    return response;
  };

  const authProvider: AuthProvider = {
    token: async () => store.read().tokens?.access_token,
    async onUnauthorized({ response, serverUrl, fetchFn }) {
      if (!store.read().tokens) throw new UnauthorizedError();
      await alone(file, async () => {
        // Another call has renewed it since this one was sent.
        if (sentWith.get(response) !== `Bearer ${store.read().tokens?.access_token}`) return;
        const signal = AbortSignal.timeout(RENEW_MS);
        const outcome = await auth(
          oauthProvider(config, store, () => {}),
          {
            serverUrl,
            ...extractWWWAuthenticateParams(response),
            fetchFn: (url, init) => fetchFn(url, { ...init, signal }),
          },
        );
        if (outcome !== 'AUTHORIZED') throw new UnauthorizedError();
      });
    },
  };
  return { authProvider, fetch: watched };
}
