import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client';
import { ErrandError } from '../../../core/errors.ts';
import { digest } from '../../../util/digest.ts';
import { readText, writeAtomically } from '../../../util/files.ts';
import type { ServerConfig } from './server-config.ts';

const VERSION = 1;

export interface SignIn {
  redirectUrl: string;
  client?: StoredOAuthClientInformation | undefined;
  tokens?: StoredOAuthTokens | undefined;
  discovery?: OAuthDiscoveryState | undefined;
  /** What the server has asked for when it refused a call, and where it describes its sign-in. */
  wanted?: { scope?: string | undefined; metadata?: string | undefined };
}

interface SignInStore {
  read(): SignIn;
  write(signIn: SignIn): void;
}

/** By address and not by name, so that a token never goes to another server that is given the same name. */
export const signInFile = (home: string, { url = '' }: ServerConfig): string =>
  join(home, 'mcp-sign-ins', `${digest(url).slice(0, 32)}.json`);

/** It is read at every use, as another process may have renewed the tokens. */
export const fileStore = (file: string): SignInStore => ({
  read() {
    if (!existsSync(file)) return { redirectUrl: 'http://127.0.0.1/' };
    try {
      const { version, ...signIn } = JSON.parse(readText(file));
      if (version === VERSION) return signIn;
    } catch {
      // Told below.
    }
    throw new ErrandError('setup', `${file} is damaged, or from a newer Errand. Run "errand tools login" again`);
  },
  write: (signIn) => writeAtomically(file, JSON.stringify({ version: VERSION, ...signIn }), 0o600),
});

/** OAuth for the MCP client. `visit` gets the address at which a person must agree. */
export function oauthProvider(
  { oauth }: ServerConfig,
  store: SignInStore,
  visit: (url: URL) => void,
): OAuthClientProvider {
  const { clientId, clientSecret, scope } = oauth;
  const { redirectUrl } = store.read();
  const change = (part: Partial<SignIn>) => store.write({ ...store.read(), ...part });
  let verifier = '';
  return {
    redirectUrl,
    sdkLogger: {},
    clientMetadata: {
      client_name: 'Errand',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      token_endpoint_auth_method: 'none',
      scope,
    },
    clientInformation: () =>
      store.read().client ?? (clientId ? { client_id: clientId, client_secret: clientSecret } : undefined),
    saveClientInformation: (client) => change({ client }),
    tokens: () => store.read().tokens,
    saveTokens: (tokens) => change({ tokens }),
    discoveryState: () => store.read().discovery,
    saveDiscoveryState: (discovery) => change({ discovery }),
    codeVerifier: () => verifier,
    saveCodeVerifier(given) {
      verifier = given;
    },
    redirectToAuthorization: visit,
  };
}
