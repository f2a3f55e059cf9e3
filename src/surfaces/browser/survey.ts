import type { Survey, SurveyNode } from '../../core/survey.ts';
import type { BrowserState } from './browser-state.ts';
import { WHOLE_PAGE_MS } from './gather.ts';
import { gatherTab, header } from './observe.ts';

const MAX_NODES = 3000;

/** The current tab's whole page, without its frames. */
export async function surveyPage(state: BrowserState, signal?: AbortSignal): Promise<Survey> {
  // An ordinary look waits for the page, checks its address and opens closed shadow roots.
  const { tab } = await gatherTab(state, {}, signal);
  const document = await tab.main();
  const { title, nodes, hidden, forms, unvisited } = await document.callWithin(WHOLE_PAGE_MS, 'survey');
  const cut = Math.max(0, nodes.length - MAX_NODES) + unvisited;
  const idOf = (key: number) => state.idOf(tab, document, key);
  tab.title = title;
  return {
    ...header(state, tab),
    nodes: nodes
      .slice(0, MAX_NODES)
      .flatMap(({ key, frame, destination: _, ...node }): SurveyNode[] =>
        frame ? [] : [key ? { id: idOf(key), ...node } : node],
      ),
    hidden: hidden.map((entry) => (entry.opener ? { ...entry, opener: idOf(entry.opener) } : entry)),
    forms,
    ...(cut && { cut }),
  };
}
