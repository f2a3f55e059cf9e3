import { unescape as unescapeUrl } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { errorCode, errorText } from '../../../core/errors.ts';
import { fetchWith } from '../../../util/network.ts';
import type { Engine } from './choose-engine.ts';
import { type SearchResult, searchFault } from './search-result.ts';

const MAX_BODY_BYTES = 5 * 2 ** 20;
const MAX_RETRY_SECONDS = 5;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: ' ' };

const text = z.string().catch('');
const hits = z.array(z.object({ title: text, url: text, content: text, description: text }).nullable().catch(null));
const searxngReply = z.object({ results: hits, unresponsive_engines: z.array(z.array(text)).catch([]) });
const braveReply = z.object({ type: z.literal('search'), web: z.object({ results: hits }).optional() });

/** Brave marks the query's words with <strong>, and escapes the rest as HTML. */
const fromHtml = (html: string): string =>
  html
    .replace(/<\/?strong>/g, '')
    .replace(/&(?:#(\d{1,6})|#(x[\da-f]{1,5})|(\w+));/gi, (entity, decimal, hex, name) => {
      if (!name) return String.fromCodePoint(Number(decimal ?? `0${hex}`));
      return Object.hasOwn(ENTITIES, name) ? (ENTITIES[name] ?? '') : entity;
    });

function requestFor(engine: Engine, query: string): { url: URL; headers: Record<string, string> } {
  const url = new URL(engine.url);
  const headers: Record<string, string> = { accept: 'application/json' };
  if (url.username)
    headers.authorization = `Basic ${Buffer.from(unescapeUrl(`${url.username}:${url.password}`)).toString('base64')}`;
  [url.username, url.password] = ['', ''];
  if (engine.kind === 'brave') {
    url.searchParams.set('q', query);
    return { url, headers: { ...headers, 'x-subscription-token': engine.key } };
  }
  url.pathname = url.pathname.replace(/(\/search)?\/?$/, '/search');
  // SearXNG reads a word that starts with one of these as an order: another engine, a language, a redirect.
  url.searchParams.set('q', query.replace(/(?<=^|\s)[!:<]+(?=\S)/g, ''));
  url.searchParams.set('format', 'json');
  return { url, headers };
}

async function readJson({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    return undefined;
  }
}

async function ask(
  engine: Engine,
  query: string,
  signal: AbortSignal,
  fetch: typeof globalThis.fetch,
): Promise<unknown> {
  const { url, headers } = requestFor(engine, query);
  // A redirect would carry Brave's key to wherever it led.
  const redirect = engine.kind === 'brave' ? 'manual' : 'follow';
  const unreachable = (error: Error): never => {
    throw searchFault('unreachable', { detail: errorCode(error.cause) ?? errorText(error.cause ?? error) });
  };
  for (let isRetry = false; ; isRetry = true) {
    const response = await fetch(url, { headers, redirect, signal }).catch(unreachable);
    if (response.ok) return readJson(response).catch(unreachable);
    await response.body?.cancel();
    const { status } = response;
    const seconds = Number(response.headers.get('retry-after') ?? 1);
    const isWorthWaiting = status === 429 && !isRetry && seconds <= MAX_RETRY_SECONDS;
    if (!isWorthWaiting) throw searchFault('status', { status, engine: engine.kind });
    await sleep(seconds * 1000, undefined, { signal });
  }
}

/** Asks SearXNG or Brave Search, each by its JSON API. */
export async function searchApi(
  engine: Engine,
  query: string,
  signal: AbortSignal,
  env: NodeJS.ProcessEnv,
): Promise<SearchResult[]> {
  const reply = await ask(engine, query, signal, fetchWith(env));
  if (engine.kind === 'brave') {
    const { data } = braveReply.safeParse(reply);
    if (!data) throw searchFault('unreadable');
    return (data.web?.results ?? []).flatMap((hit) =>
      hit ? { title: fromHtml(hit.title), url: hit.url, text: fromHtml(hit.description) } : [],
    );
  }
  const { data } = searxngReply.safeParse(reply);
  if (!data) throw searchFault('unreadable');
  const silent = data.unresponsive_engines.map((pair) => pair.join(': ')).join(', ');
  if (data.results.length === 0 && silent) throw searchFault('engines', { detail: silent });
  return data.results.flatMap((hit) => (hit ? { title: hit.title, url: hit.url, text: hit.content } : []));
}
