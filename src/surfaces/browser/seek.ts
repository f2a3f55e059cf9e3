import type { Screen } from '../../core/screen.ts';
import type { Sought } from '../../core/surface.ts';
import type { BrowserState } from './browser-state.ts';
import { fault } from './faults.ts';
import type { Gathered } from './gather.ts';
import { gatherTab, header, screenNodes } from './observe.ts';

const VIRTUAL_SEARCH_MS = 8000;
/** Some pages copy a password into that attribute, and a match on a part of it would spell it out. */
const PART_OF_VALUE = /\[[^\]=]*(value|\\)[^\]=]*[~|^$*]=/i;

/** Pages through the lists that hold only the rows in view. `reached` is the share of one that time allowed. */
export async function searchVirtualLists({ documents }: Gathered, text: string) {
  let reached: number | undefined;
  for (const document of documents) {
    const outcome = await document.callWithin(VIRTUAL_SEARCH_MS, 'searchVirtualLists', text, VIRTUAL_SEARCH_MS);
    if (outcome.isFound) return outcome;
    reached ??= outcome.reached;
  }
  return { isFound: false, reached };
}

/** All of the current tab's page that scrolling can bring within reach, with an id for each control. */
export async function seek(state: BrowserState, { css, text }: Sought, signal?: AbortSignal): Promise<Screen> {
  if (css && PART_OF_VALUE.test(css)) throw fault('value-selector');
  if (css !== undefined && !(await (await (await state.tabs.ensure()).main()).call('isSelector', css))) {
    throw fault('bad-selector', { css });
  }
  const look = () => gatherTab(state, { whole: true, seek: { css } }, signal);
  let page = await look();
  const search = text && page.isVirtual ? await searchVirtualLists(page, text) : undefined;
  if (search?.isFound) page = await look();
  const cut = page.unvisited + Number(search?.reached !== undefined);
  return {
    ...header(state, page.tab),
    nodes: screenNodes(state, page.tab, page.found),
    ...(cut && { cut }),
    virtual: page.isVirtual,
  };
}
