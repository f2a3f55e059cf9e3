import { ActionError, ErrandError, errorText } from '../../../core/errors.ts';
import type { Surface } from '../../../core/surface.ts';
import { QUERY_PLACE } from './choose-engine.ts';
import { resultsInPage } from './results-in-page.ts';
import { type SearchResult, searchFault } from './search-result.ts';

/** Opens a search page in a browser context of its own, so that the agent's tabs, history and ids stay as they are. */
export async function searchPage(
  address: string,
  query: string,
  openBrowser: () => Promise<Surface>,
  signal: AbortSignal,
): Promise<SearchResult[]> {
  let browser: Surface | undefined;
  try {
    browser = await openBrowser();
    await browser.visit?.(
      address.replace(QUERY_PLACE, new URLSearchParams({ q: query }).toString().slice(2).replaceAll('+', '%20')),
      signal,
    );
    const found = await browser.evaluate?.(`(${resultsInPage})()`);
    const { results, text } = found as ReturnType<typeof resultsInPage>;
    // No results and a test for robots look alike to us, but not to a reader of the page.
    if (results.length === 0) throw searchFault('no-links', { detail: text.replace(/\s+/g, ' ') });
    return results;
  } catch (error) {
    if (!(error instanceof ErrandError)) throw error;
    // Its own words would repeat the address, which may hold a key.
    const { reason = '' } = error.cause instanceof ActionError ? error.cause.advice.vars : { reason: errorText(error) };
    throw searchFault('unreachable', { detail: String(reason) });
  } finally {
    await browser?.close();
  }
}
