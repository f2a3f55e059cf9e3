import { ActionError, errorText } from '../../core/errors.ts';
import { hostMatches } from '../../core/host-pattern.ts';
import { message } from '../../core/message.ts';
import { fetchWith } from '../../util/network.ts';

const MAX_BODY_BYTES = 20 * 2 ** 20;
const SECONDS = 30;
const MAX_REDIRECTS = 5;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface WebRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | string | undefined;
}

export interface WebResponse {
  url: string;
  status: number;
  headers: Headers;
  body: Buffer;
}

const failure = (fault: string, { url, method }: WebRequest, detail?: string) =>
  new ActionError(
    message('errors/python/request', {
      fault,
      detail,
      host: url.host || url.protocol,
      changes: !['GET', 'HEAD'].includes(method),
      seconds: SECONDS,
      megabytes: MAX_BODY_BYTES / 2 ** 20,
    }),
  );

async function bodyOf(response: Response, request: WebRequest): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw failure('too-large', request);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function redirected(request: WebRequest, status: number, location: string): WebRequest {
  const url = new URL(location, request.url);
  const resent = status >= 307 || request.method === 'HEAD';
  // Any header may hold a credential, so another origin is told only what the body is.
  const kept = Object.entries(request.headers).filter(
    ([name]) => url.origin === request.url.origin || name === 'content-type',
  );
  return {
    url,
    headers: Object.fromEntries(kept),
    method: resent ? request.method : 'GET',
    body: resent ? request.body : undefined,
  };
}

export function checkAllowed(request: WebRequest, hosts: string[]): void {
  if (!hosts.some((host) => hostMatches(host, request.url.href))) throw failure('not-allowed', request);
}

/** Makes a request, and follows its redirects, for as long as each is to one of `hosts`. It never sends one twice. */
export async function allowedFetch(
  first: WebRequest,
  hosts: string[],
  signal: AbortSignal,
  env: NodeJS.ProcessEnv,
): Promise<WebResponse> {
  const fetch = fetchWith(env);
  const deadline = AbortSignal.timeout(SECONDS * 1000);
  let request = first;
  try {
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      checkAllowed(request, hosts);
      const { url, ...init } = request;
      const response = await fetch(url, { ...init, redirect: 'manual', signal: AbortSignal.any([signal, deadline]) });
      const { status, headers } = response;
      const location = REDIRECTS.includes(status) && headers.get('location');
      if (!location) return { url: url.href, status, headers, body: await bodyOf(response, request) };
      await response.body?.cancel();
      request = redirected(request, status, location);
    }
    throw failure('redirects', request);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof ActionError) throw error;
    throw failure(deadline.aborted ? 'timeout' : 'failed', request, errorText((error as Error).cause ?? error));
  }
}
