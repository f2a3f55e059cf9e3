import type { Surface } from '../../../core/surface.ts';
import { withinSeconds } from '../../../util/deadline.ts';
import { shorten } from '../../../util/text.ts';
import type { Engine } from './choose-engine.ts';
import { searchApi } from './search-api.ts';
import { searchPage } from './search-page.ts';
import { type SearchResult, searchFault } from './search-result.ts';

/** Brave's limits, which suit the others too. */
const MAX_QUERY = { words: 50, characters: 400 };
const MAX_RESULTS = 6;
const MAX_URL_CHARACTERS = 1000;

interface SearchContext {
  seconds: number;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  openBrowser(): Promise<Surface>;
  /** Applied before a text is cut, as a part of a secret would no longer be recognised. */
  redact(text: string): string;
}

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** The best few results, each address once. Throws an `ActionError` if the engine gives no usable answer. */
export async function searchWeb(engine: Engine, given: string, context: SearchContext): Promise<SearchResult[]> {
  const words = oneLine(context.redact(given)).split(' ', MAX_QUERY.words);
  const query = words.join(' ').slice(0, MAX_QUERY.characters);
  const found = await withinSeconds(context.seconds, context.signal, searchFault('timeout'), (signal) =>
    engine.kind === 'page'
      ? searchPage(engine.url, query, context.openBrowser, signal)
      : searchApi(engine, query, signal, context.env),
  );
  const brief = (text: string, length: number) => shorten(oneLine(context.redact(text)), length);
  return found
    .filter(({ url }) => /^https?:\/\/\S+$/i.test(url) && url.length <= MAX_URL_CHARACTERS)
    .filter(({ url }, index, all) => all.findIndex((other) => other.url === url) === index)
    .slice(0, MAX_RESULTS)
    .map(({ title, url, text }) => ({ title: brief(title, 120), url: context.redact(url), text: brief(text, 300) }));
}
