import type { Table, TableQuery } from '../../core/surface.ts';
import type { BrowserState } from './browser-state.ts';
import { fault } from './faults.ts';
import type { PageDocument } from './page-document.ts';

/** How long a virtual list is scrolled through in one call. */
const SCROLL_MS = 45_000;
const READ_MS = 20_000;

async function bestDocument({ inView }: BrowserState, which: TableQuery): Promise<PageDocument | undefined> {
  if (inView.length < 2) return inView[0];
  // A frame that does not answer, such as an advert's, has no table to offer.
  const weights = await Promise.all(inView.map((document) => document.call('weighTable', which).catch(() => 0)));
  return inView[weights.indexOf(Math.max(...weights))];
}

export async function readTable(state: BrowserState, { id, ...which }: TableQuery): Promise<Table | undefined> {
  const target = id === undefined ? undefined : state.target(id);
  const document = target?.document ?? (await bestDocument(state, which));
  const table = await document?.callWithin(SCROLL_MS + READ_MS, 'readTable', { ...which, key: target?.key }, SCROLL_MS);
  if (table === null) throw fault('stale', { id });
  const [tab, key] = [state.tabs.current, table?.paging?.id];
  // The page knows the control by its key.
  if (table?.paging && document && tab && key !== undefined) table.paging.id = state.idOf(tab, document, key);
  return table;
}
