import type { Table } from '../../core/surface.ts';
import type { WholePage } from '../../core/survey.ts';
import type { BrowserState } from './browser-state.ts';
import { gatherTab, header, screenNodes } from './observe.ts';

/** How long the virtual lists of one document are scrolled through. */
const SCROLL_MS = 45_000;
const READ_MS = 20_000;

/** The current tab's whole page, with the content of each frame in the frame's place. */
export async function readWholePage(state: BrowserState, signal: AbortSignal): Promise<WholePage> {
  // Unlike reading alone, seeking gives every control an id and folds no run of equal lines.
  const page = await gatherTab(state, { whole: true, seek: {}, reading: true }, signal);
  const { tab, found, unvisited, isVirtual, isTooDeep, silentFrames } = page;
  tab.title = page.title;
  const partial = Boolean(unvisited || isVirtual || isTooDeep || silentFrames);
  return { ...header(state, tab), nodes: screenNodes(state, tab, found), partial };
}

/** Every table and list of the current tab and its frames, the weightiest first. */
export async function readAllTables(state: BrowserState, signal: AbortSignal): Promise<Table[]> {
  const { documents } = await gatherTab(state, { whole: true }, signal);
  const read = documents.map((document) => document.callWithin(SCROLL_MS + READ_MS, 'readTables', SCROLL_MS));
  return (await Promise.all(read))
    .flat()
    .sort((a, b) => b.weight - a.weight)
    .map(({ table }) => table);
}
