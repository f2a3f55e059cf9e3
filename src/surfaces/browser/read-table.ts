import type { Table } from '../../core/surface.ts';
import type { BrowserState } from './browser-state.ts';
import { fault } from './faults.ts';
import type { PageDocument } from './page-document.ts';

/** How long a virtual list is scrolled through in one call. */
const SCROLL_MS = 45_000;
const READ_MS = 20_000;

async function bestDocument({ inView }: BrowserState, text: string | undefined): Promise<PageDocument | undefined> {
  if (inView.length < 2) return inView[0];
  // A frame that does not answer, such as an advert's, has no table to offer.
  const weights = await Promise.all(inView.map((document) => document.call('weighTable', text).catch(() => 0)));
  return inView[weights.indexOf(Math.max(...weights))];
}

export async function readTable(
  state: BrowserState,
  { id, text }: { id?: number; text?: string },
): Promise<Table | undefined> {
  const target = id === undefined ? undefined : state.target(id);
  const document = target?.document ?? (await bestDocument(state, text));
  const table = await document?.callWithin(SCROLL_MS + READ_MS, 'readTable', { key: target?.key, text }, SCROLL_MS);
  if (table === null) throw fault('stale', { id });
  return table;
}
