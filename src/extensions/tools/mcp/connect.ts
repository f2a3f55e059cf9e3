import { existsSync } from 'node:fs';
import {
  type AuthProvider,
  Client,
  type FetchLike,
  InsufficientScopeError,
  type OAuthClientProvider,
  OAuthError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
  UnauthorizedError,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ErrandError, errorCode, errorText } from '../../../core/errors.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { fetchWith } from '../../../util/network.ts';
import { packageVersion } from '../../../util/package-root.ts';
import { shorten } from '../../../util/text.ts';
import type { ServerConfig } from './server-config.ts';

const LAST_WORDS = 400;
/** What a server answers to a POST if it speaks only the older transport, over server-sent events. */
const NOT_STREAMABLE = [400, 404, 405];

interface HttpOptions {
  authProvider?: AuthProvider | OAuthClientProvider | undefined;
  fetch?: FetchLike | undefined;
}

interface ConnectOptions extends HttpOptions {
  seconds: number;
  signal: AbortSignal;
}

export function httpStatusOf(error: unknown): number | undefined {
  const { status, code, cause } = (error ?? {}) as { status?: unknown; code?: unknown; cause?: unknown };
  const own = [status, code].find((value) => typeof value === 'number' && value >= 300 && value < 600);
  return (own as number | undefined) ?? (cause ? httpStatusOf(cause) : undefined);
}

export const isUnauthorized = (error: unknown): boolean =>
  error instanceof UnauthorizedError || error instanceof OAuthError || httpStatusOf(error) === 401;

/** The permission that a 403 asks for. Empty if it names none. */
export function missingScope(error: unknown): string | undefined {
  if (error instanceof InsufficientScopeError) return shorten(error.requiredScope ?? '', 200);
  return error instanceof Error ? missingScope(error.cause) : undefined;
}

const rootCause = (error: unknown): unknown => (error instanceof Error && error.cause ? rootCause(error.cause) : error);

/** Says why a server cannot be used, and never its address or headers, which may hold a key. */
export function serverFault(
  { name, file, command, cwd, headers }: ServerConfig,
  error: unknown,
  lastWords = '',
): ErrandError {
  const hasKey = Object.keys(headers).some((header) => /auth|key|token/i.test(header));
  const status = httpStatusOf(error);
  let reason = shorten(errorText(rootCause(error)), 300).replace(/\.$/, '');
  const scope = missingScope(error);
  if (scope !== undefined) {
    const advice = hasKey ? `Check the "headers" in ${file}` : `Run "errand tools login ${name}"`;
    reason = `it needs a further permission${scope && ` (${scope})`}. ${advice}`;
  } else if (isUnauthorized(error))
    reason = hasKey ? `it refused the "headers" in ${file}` : `it needs a sign-in. Run "errand tools login ${name}"`;
  else if (status) reason = `it answered HTTP ${status}. Check its "url" in ${file}`;
  else if (errorCode(error) === 'ENOENT')
    reason = `${existsSync(cwd) ? `the program "${command}"` : `the folder ${cwd}`} was not found. Check ${file}`;
  const said = lastWords.trim() && ` It last said: ${lastWords.trim()}`;
  return new ErrandError('setup', `The MCP server "${name}" cannot be used: ${reason}.${said}`, { cause: error });
}

/** Through the user's proxy. The SDK reads an OAuth error only from Node's own kind of `Response`. */
export const serverFetch: FetchLike = async (url, init) => {
  const response = await fetchWith(process.env)(url, init);
  const { body, status, statusText, headers } = response;
  return status < 400 ? response : new Response(body, { status, statusText, headers: [...headers] });
};

export const httpTransport = (
  { url = '', headers }: ServerConfig,
  isSse: boolean,
  { authProvider, fetch = serverFetch }: HttpOptions,
) =>
  new (isSse ? SSEClientTransport : StreamableHTTPClientTransport)(new URL(url), {
    authProvider,
    fetch,
    requestInit: { headers },
  });

async function connectOver(transport: Transport, { seconds, signal }: ConnectOptions): Promise<Client> {
  // Asking a program for its versions would mean starting it twice.
  const mode = transport instanceof StreamableHTTPClientTransport ? 'auto' : 'legacy';
  const client = new Client(
    { name: 'errand', version: packageVersion() },
    { versionNegotiation: { mode }, logger: {} },
  );
  try {
    const late = new Error(`it gave no answer in ${seconds} s`);
    await withinSeconds(seconds, signal, late, () => client.connect(transport, { timeout: seconds * 2000 }));
    return client;
  } catch (error) {
    await transport.close();
    throw error;
  }
}

/** Starts or reaches a server. Throws an `ErrandError` that says why not. */
export async function connect(config: ServerConfig, options: ConnectOptions): Promise<Client> {
  const { command, args, env, cwd, type } = config;
  let lastWords = '';
  try {
    if (command) {
      const transport = new StdioClientTransport({ command, args, env, cwd, stderr: 'pipe' });
      transport.stderr?.on('data', (chunk) => {
        lastWords = `${lastWords}${chunk}`.slice(-LAST_WORDS);
      });
      return await connectOver(transport, options);
    }
    const over = (isSse: boolean) => connectOver(httpTransport(config, isSse, options), options);
    return await over(type === 'sse').catch((error) => {
      if (type || !NOT_STREAMABLE.includes(httpStatusOf(error) ?? 0)) throw error;
      return over(true);
    });
  } catch (error) {
    throw serverFault(config, error, lastWords);
  }
}
