import type { Table } from '../../core/surface.ts';
import type { SurveyNode, WholePage } from '../../core/survey.ts';
import type { BrowserState } from './browser-state.ts';
import { WHOLE_PAGE_MS } from './gather.ts';
import { gatherTab, header } from './observe.ts';
import type { PageDocument } from './page-document.ts';

/** How long the virtual lists of one document are scrolled through. */
const SCROLL_MS = 45_000;
const READ_MS = 20_000;

/** The current tab's whole page, with the content of each frame in the frame's place. */
export async function readWholePage(state: BrowserState, signal: AbortSignal): Promise<WholePage> {
  // This waits for the page, checks its address, opens closed shadow roots, and finds the frames that answer.
  const { tab, documents, title } = await gatherTab(state, { whole: true }, signal);
  let isPartial = false;
  async function nodesOf(document: PageDocument): Promise<SurveyNode[]> {
    const { nodes, unvisited } = await document.callWithin(WHOLE_PAGE_MS, 'survey');
    if (unvisited > 0 || (await document.call('hasVirtualList'))) isPartial = true;
    const all: SurveyNode[][] = [];
    for (const { key, frame, destination: _, ...node } of nodes) {
      const inner = frame && key ? await document.frame(key) : undefined;
      if (!frame) all.push([key ? { id: state.idOf(tab, document, key), ...node } : node]);
      else if (inner && documents.includes(inner)) all.push(await nodesOf(inner));
    }
    return all.flat();
  }
  tab.title = title;
  const nodes = await nodesOf(await tab.main());
  return { ...header(state, tab), nodes, partial: isPartial };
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
