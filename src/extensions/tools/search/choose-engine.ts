import { ErrandError } from '../../../core/errors.ts';
import type { ToolSettings } from '../settings.ts';

const BRAVE_API = 'https://api.search.brave.com/res/v1/web/search';
const SEARCH_PAGE = 'https://html.duckduckgo.com/html/?q={query}';

/** `%s` is how a browser's own settings write it. */
export const QUERY_PLACE = /\{query\}|%7Bquery%7D|%s/i;

export type Engine = { kind: 'searxng' | 'page'; url: string } | { kind: 'brave'; url: string; key: string };

export const searchIsOn = ({ search, searchEngine, searchUrl, searchBefore }: ToolSettings): boolean =>
  search ?? Boolean(searchEngine ?? searchUrl ?? searchBefore);

/** A key in the environment is spent only if its engine is named. */
export function chooseEngine({ searchEngine, searchUrl: url }: ToolSettings, env: NodeJS.ProcessEnv): Engine {
  const kind = searchEngine ?? (url && !QUERY_PLACE.test(url) ? 'searxng' : 'page');
  if (kind === 'brave') {
    const key = env.BRAVE_API_KEY?.trim();
    if (key && /^[!-~]+$/.test(key)) return { kind, url: url ?? BRAVE_API, key };
    throw new ErrandError('setup', 'Brave Search needs a key. Put it, and nothing else, in BRAVE_API_KEY.');
  }
  if (kind === 'searxng') {
    if (url) return { kind, url };
    throw new ErrandError('input', 'SearXNG needs an address, such as --search-url http://localhost:8888.');
  }
  if (!url || QUERY_PLACE.test(url)) return { kind, url: url ?? SEARCH_PAGE };
  throw new ErrandError('input', "A search page's --search-url needs {query} where the words go.");
}
