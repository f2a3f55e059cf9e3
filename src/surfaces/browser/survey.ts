import type { Survey, SurveyNode } from '../../core/survey.ts';
import { gatherTab, header } from './observe.ts';
import type { Workspace } from './workspace.ts';

const MAX_NODES = 3000;

/** The current tab's whole page, without its frames. */
export async function surveyPage(workspace: Workspace, signal?: AbortSignal): Promise<Survey> {
  // An ordinary look waits for the page, checks its address and opens closed shadow roots.
  const { tab } = await gatherTab(workspace, false, signal);
  const document = await tab.main();
  const { title, nodes, hidden, forms, unvisited } = await document.call('survey');
  const cut = Math.max(0, nodes.length - MAX_NODES) + unvisited;
  const idOf = (key: number) => workspace.idOf(document, key);
  tab.title = title;
  return {
    ...header(workspace, tab),
    nodes: nodes
      .slice(0, MAX_NODES)
      .flatMap(({ key, frame, ...node }): SurveyNode[] => (frame ? [] : [key ? { id: idOf(key), ...node } : node])),
    hidden: hidden.map((entry) => (entry.opener ? { ...entry, opener: idOf(entry.opener) } : entry)),
    forms,
    ...(cut && { cut }),
  };
}
